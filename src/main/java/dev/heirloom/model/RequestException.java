package dev.heirloom.model;

import org.jspecify.annotations.Nullable;

/** A request that cannot be carried out. The message is for the client, and names the cause. */
public final class RequestException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Decides which exception the client sees. */
  public enum Kind {
    /** The request is wrong, and nothing was changed. */
    INVALID,
    /** The user lacks a right, and nothing was changed. */
    UNAUTHORIZED,
    /** Too few replicas are there, and nothing was changed. */
    UNAVAILABLE,
    /** No answer came in time: a write may or may not have happened. */
    TIMED_OUT,
    /** The storage failed, as on a full disk or a damaged file. */
    STORAGE_FAILURE
  }

  private final Kind kind;

  public RequestException(Kind kind, String message) {
    this(kind, message, null);
  }

  public RequestException(Kind kind, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.kind = kind;
  }

  public static RequestException invalid(String message) {
    return new RequestException(Kind.INVALID, message);
  }

  public Kind kind() {
    return kind;
  }
}
