package dev.heirloom.model;

/** What the user of a connection may do. Thrift calls and CQL statements ask the same one. */
@FunctionalInterface
public interface Permissions {
  /** For a server without users. */
  Permissions ALL = (right, keyspace) -> true;

  /** Rights are granted by keyspace, and none implies another. */
  enum Right {
    READ,
    WRITE,
    SCHEMA
  }

  boolean allows(Right right, String keyspace);

  /** Whether the keyspace's definition may be shown, which any right on it permits. */
  default boolean maySee(String keyspace) {
    return allows(Right.READ, keyspace)
        || allows(Right.WRITE, keyspace)
        || allows(Right.SCHEMA, keyspace);
  }

  /** Refuses a keyspace that the user may not know of. Everyone may know of the system's. */
  default void requireSightOf(String keyspace) {
    if (!maySee(keyspace) && !Schema.isSystemKeyspace(keyspace)) {
      throw RequestException.unauthorized("User has no permission on keyspace " + keyspace);
    }
  }

  default void require(Right right, String keyspace) {
    if (!allows(right, keyspace)) {
      throw RequestException.unauthorized(
          "User has no " + right + " permission on keyspace " + keyspace);
    }
  }
}
