package dev.heirloom.thriftapi;

import dev.heirloom.model.Permissions.Right;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Who may call a method.
 *
 * @param login whether the caller must have logged in, which is known before arguments are read
 * @param rights throws {@link RequestException} unless the caller has those that the call needs
 */
record AccessRule<A>(boolean login, BiConsumer<ThriftSession, A> rights) {
  /** For the calls that clients make before login. These must reveal no data or schema. */
  static <A> AccessRule<A> nothing() {
    return new AccessRule<>(false, (session, arguments) -> {});
  }

  static <A> AccessRule<A> anyUser() {
    return new AccessRule<>(true, (session, arguments) -> {});
  }

  /** Rights on the connection's keyspace. */
  static <A> AccessRule<A> right(Right... rights) {
    return new AccessRule<>(
        true,
        (session, arguments) -> {
          for (Right right : rights) {
            session.permissions().require(right, session.keyspace());
          }
        });
  }

  /** A right on the keyspace that the call names. */
  static <A> AccessRule<A> rightOn(Right right, Function<A, String> keyspace) {
    return new AccessRule<>(
        true,
        (session, arguments) -> session.permissions().require(right, keyspace.apply(arguments)));
  }

  static <A> AccessRule<A> anyRightOn(Function<A, String> keyspace) {
    return new AccessRule<>(
        true,
        (session, arguments) -> session.permissions().requireSightOf(keyspace.apply(arguments)));
  }
}
