package dev.heirloom.model;

import org.jspecify.annotations.Nullable;

/** A request that cannot be carried out. The message is for the client, and names the cause. */
public final class RequestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Decides which exception the client sees. */
  public enum Kind {
    /** The request is wrong, and nothing was changed. */
    INVALID,
    /** A statement breaks the grammar. */
    SYNTAX,
    /** An option of a keyspace or table is wrong, and nothing was changed. */
    CONFIGURATION,
    /** What was to be created exists, and nothing was changed. */
    ALREADY_EXISTS,
    /** The user lacks a right, and nothing was changed. */
    UNAUTHORIZED,
    /** Too few replicas are there, and nothing was changed. */
    UNAVAILABLE,
    /**
     * The server has no memory for the request now. Nothing was changed, and it may be repeated.
     */
    OVERLOADED,
    /** No answer came in time: a write may or may not have happened. */
    TIMED_OUT,
    /** The storage failed, as on a full disk or a damaged file. */
    STORAGE_FAILURE
  }

  /** The facts that CQL's native protocol sends with some kinds, for drivers to decide by. */
  public sealed interface Detail {}

  /**
   * What exists already.
   *
   * @param table empty if it is the keyspace itself
   */
  public record Existing(String keyspace, String table) implements Detail {}

  /** How many replicas were needed, and how many were up. */
  public record TooFewReplicas(Consistency level, int required, int alive) implements Detail {}

  /** How many replicas answered a read in time. */
  public record ReadTimeout(Consistency level, int received, int required, boolean hadData)
      implements Detail {}

  /**
   * How many replicas answered a write in time.
   *
   * @param writeType as the native protocol spells it, such as SIMPLE or CAS
   */
  public record WriteTimeout(Consistency level, int received, int required, String writeType)
      implements Detail {}

  private final Kind kind;
  private final transient @Nullable Detail detail;

  public RequestException(Kind kind, String message) {
    this(kind, message, null, null);
  }

  public RequestException(Kind kind, String message, @Nullable Throwable cause) {
    this(kind, message, cause, null);
  }

  public RequestException(
      Kind kind, String message, @Nullable Throwable cause, @Nullable Detail detail) {
    super(message, cause);
    this.kind = kind;
    this.detail = detail;
  }

  public static RequestException invalid(String message) {
    return new RequestException(Kind.INVALID, message);
  }

  public static RequestException malformed(String message) {
    return new RequestException(Kind.SYNTAX, message);
  }

  public static RequestException unauthorized(String message) {
    return new RequestException(Kind.UNAUTHORIZED, message);
  }

  public static RequestException misconfigured(String message) {
    return new RequestException(Kind.CONFIGURATION, message);
  }

  public static RequestException alreadyExists(String keyspace, String table, String message) {
    return new RequestException(Kind.ALREADY_EXISTS, message, null, new Existing(keyspace, table));
  }

  public Kind kind() {
    return kind;
  }

  public @Nullable Detail detail() {
    return detail;
  }
}
