package dev.heirloom.nativeapi;

import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.Bytes;
import java.util.function.Consumer;

/** An error as the protocol sends it: a code, a message, and the fields that the code calls for. */
final class NativeError extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A message may quote a client's text, which can be as long as a frame. */
  private static final int LONGEST_MESSAGE = 1_000;

  /** Drivers decide by the code whether to try again. */
  enum Code {
    SERVER_ERROR(0x0000),
    PROTOCOL_ERROR(0x000A),
    BAD_CREDENTIALS(0x0100),
    UNAVAILABLE(0x1000),
    OVERLOADED(0x1001),
    WRITE_TIMEOUT(0x1100),
    READ_TIMEOUT(0x1200),
    SYNTAX_ERROR(0x2000),
    UNAUTHORIZED(0x2100),
    INVALID(0x2200),
    CONFIG_ERROR(0x2300),
    ALREADY_EXISTS(0x2400),
    UNPREPARED(0x2500);

    private final int number;

    Code(int number) {
      this.number = number;
    }
  }

  private final Code code;
  private final transient Consumer<Response> fields;

  NativeError(Code code, String message) {
    this(code, message, out -> {});
  }

  private NativeError(Code code, String message, Consumer<Response> fields) {
    super(Texts.shorten(message, LONGEST_MESSAGE), null, false, false);
    this.code = code;
    this.fields = fields;
  }

  static NativeError protocol(String message) {
    return new NativeError(Code.PROTOCOL_ERROR, message);
  }

  static NativeError unprepared(Bytes id) {
    return new NativeError(
        Code.UNPREPARED,
        "Prepared query with ID " + id.toHex() + " not found, or its table has changed",
        out -> out.shortBytes(id));
  }

  /**
   * The error for a refusal. Where that has no counts of replicas, they are made up from the
   * request: its level, and whether it only reads.
   */
  static NativeError of(RequestException refusal, Consistency level, boolean isRead) {
    String message = Texts.describe(refusal);
    RequestException.Detail detail = refusal.detail();
    int required = Math.max(1, level.fewestReplicas());
    return switch (refusal.kind()) {
      case INVALID -> new NativeError(Code.INVALID, message);
      case SYNTAX -> new NativeError(Code.SYNTAX_ERROR, message);
      case CONFIGURATION -> new NativeError(Code.CONFIG_ERROR, message);
      case UNAUTHORIZED -> new NativeError(Code.UNAUTHORIZED, message);
      case OVERLOADED -> new NativeError(Code.OVERLOADED, message);
      case STORAGE_FAILURE -> new NativeError(Code.SERVER_ERROR, message);
      case ALREADY_EXISTS ->
          detail instanceof RequestException.Existing existing
              ? new NativeError(
                  Code.ALREADY_EXISTS,
                  message,
                  out -> out.string(existing.keyspace()).string(existing.table()))
              : new NativeError(Code.INVALID, message);
      case UNAVAILABLE ->
          unavailable(
              message,
              detail instanceof RequestException.TooFewReplicas known
                  ? known
                  : new RequestException.TooFewReplicas(level, required, 0));
      case TIMED_OUT -> {
        if (detail instanceof RequestException.ReadTimeout known) {
          yield timeout(message, known);
        } else if (detail instanceof RequestException.WriteTimeout known) {
          yield timeout(message, known);
        }
        yield isRead
            ? timeout(message, new RequestException.ReadTimeout(level, 0, required, false))
            : timeout(message, new RequestException.WriteTimeout(level, 0, required, "SIMPLE"));
      }
    };
  }

  private static NativeError unavailable(String message, RequestException.TooFewReplicas facts) {
    return new NativeError(
        Code.UNAVAILABLE,
        message,
        out -> out.consistency(facts.level()).putInt(facts.required()).putInt(facts.alive()));
  }

  private static NativeError timeout(String message, RequestException.ReadTimeout facts) {
    return new NativeError(
        Code.READ_TIMEOUT,
        message,
        out ->
            out.consistency(facts.level())
                .putInt(facts.received())
                .putInt(facts.required())
                .putByte(facts.hadData() ? 1 : 0));
  }

  private static NativeError timeout(String message, RequestException.WriteTimeout facts) {
    return new NativeError(
        Code.WRITE_TIMEOUT,
        message,
        out ->
            out.consistency(facts.level())
                .putInt(facts.received())
                .putInt(facts.required())
                .string(facts.writeType()));
  }

  Code code() {
    return code;
  }

  /** Replaces whatever the response holds. */
  void write(Response out) {
    fields.accept(out.begin(Response.Kind.ERROR).putInt(code.number).string(Texts.describe(this)));
  }
}
