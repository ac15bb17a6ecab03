package dev.heirloom.server.calls;

import dev.heirloom.model.Permissions.Right;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * Who may call a method.
 *
 * @param login whether the caller must have logged in, which is known before arguments are read
 * @param rights throws {@link RequestException} unless the caller has those that the call needs
 */
record Need<A>(boolean login, BiConsumer<Session, A> rights) {
  /** For the calls that clients make before login. These must reveal no data or schema. */
  static <A> Need<A> nothing() {
    return new Need<>(false, (session, arguments) -> {});
  }

  static <A> Need<A> anyUser() {
    return new Need<>(true, (session, arguments) -> {});
  }

  /** Rights on the connection's keyspace. */
  static <A> Need<A> right(Right... rights) {
    return new Need<>(
        true,
        (session, arguments) -> {
          for (Right right : rights) {
            session.permissions().require(right, session.keyspace());
          }
        });
  }

  /** A right on the keyspace that the call names. */
  static <A> Need<A> rightOn(Right right, Function<A, String> keyspace) {
    return new Need<>(
        true,
        (session, arguments) -> session.permissions().require(right, keyspace.apply(arguments)));
  }

  static <A> Need<A> anyRightOn(Function<A, String> keyspace) {
    return new Need<>(
        true, (session, arguments) -> session.requireSightOf(keyspace.apply(arguments)));
  }
}
