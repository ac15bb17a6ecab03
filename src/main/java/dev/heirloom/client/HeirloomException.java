package dev.heirloom.client;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call that failed. The message is one line, fit to show to a user. */
public final class HeirloomException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Why a call failed. */
  public enum Kind {
    /** The server refused the request, and changed nothing. */
    INVALID_REQUEST,
    /** The keyspace or column family does not exist. */
    NOT_FOUND,
    /** The login failed, or the user lacks a right. */
    ACCESS_DENIED,
    /** Too few replicas are up. */
    UNAVAILABLE,
    /** No answer came in time. A write may still have been applied. */
    TIMED_OUT,
    /** The connection could not be made or was lost. A write may still have been applied. */
    CONNECTION,
    /** The server failed, or answered nonsense. */
    SERVER_ERROR
  }

  private final Kind kind;

  HeirloomException(Kind kind, String message) {
    this(kind, message, null);
  }

  HeirloomException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  /** Says that a keyspace lacks a column family, and names those that it has. */
  public static HeirloomException noFamily(String keyspace, String name, List<String> others) {
    return new HeirloomException(
        Kind.NOT_FOUND,
        "Keyspace %s has no column family %s; it has %s"
            .formatted(keyspace, name, others.isEmpty() ? "none" : String.join(", ", others)));
  }

  /** Why the call failed. */
  public Kind kind() {
    return kind;
  }

  /** Whether the same call may succeed later. Repeating a counter addition may count it twice. */
  public boolean isTransient() {
    return kind == Kind.CONNECTION || kind == Kind.TIMED_OUT || kind == Kind.UNAVAILABLE;
  }
}
