package dev.heirloom.thriftapi;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.syntax.Texts;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import dev.heirloom.type.InvalidValueException;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;

/** Turns whatever went wrong in a call into an exception that its method can answer with. */
record ThriftErrors(ThrottledLog log) {
  /** A message may quote a client's text, which can be as long as a frame. */
  private static final int LONGEST_MESSAGE = 1_000;

  /** Replaces the reply with an error, and returns the exception that the client will see. */
  TException answer(Throwable failure, Method<?> method, ThriftSession session, Reply reply)
      throws TException {
    TException exception = toThrift(failure, method, session);
    TBase<?, ?> result = method.signature().throwing(exception);
    if (result != null) {
      reply.write(result);
      return exception;
    }
    TApplicationException undeclared =
        exception instanceof TApplicationException ready
            ? ready
            : new TApplicationException(TApplicationException.UNKNOWN, messageOf(failure));
    reply.write(undeclared);
    return undeclared;
  }

  void answerUnknownMethod(Request request, ThriftSession session, Reply reply) throws TException {
    String message = "Invalid method name: '" + request.method() + "'";
    log.warn("Refused a call from " + session.peer().getHostAddress() + ": " + message);
    reply.write(new TApplicationException(TApplicationException.UNKNOWN_METHOD, message));
  }

  private TException toThrift(Throwable failure, Method<?> method, ThriftSession session) {
    if (failure instanceof RequestException refusal) {
      return switch (refusal.kind()) {
        case INVALID, SYNTAX, CONFIGURATION, ALREADY_EXISTS, UNAUTHORIZED ->
            new InvalidRequestException(messageOf(refusal));
        case UNAVAILABLE -> new UnavailableException();
        // A timeout is the one error that Hector, Astyanax and pycassa all retry.
        case OVERLOADED, TIMED_OUT -> new TimedOutException();
        case STORAGE_FAILURE -> internalError(method, refusal, messageOf(refusal));
      };
    }
    if (failure instanceof InvalidValueException) {
      return new InvalidRequestException(messageOf(failure));
    }
    if (failure instanceof TProtocolException) {
      String message = "Cannot read this " + method.name() + " request: " + messageOf(failure);
      log.warn("Refused a call from " + session.peer().getHostAddress() + ": " + message);
      return failure instanceof Request.MissingField
          ? new TApplicationException(TApplicationException.PROTOCOL_ERROR, messageOf(failure))
          : new InvalidRequestException(message);
    }
    if (failure instanceof TException declared && method.signature().throwing(declared) != null) {
      return declared;
    }
    return internalError(
        method, failure, "Internal error processing " + method.name() + "; see the server's log");
  }

  private TException internalError(Method<?> method, Throwable failure, String message) {
    log.error("A call of " + method.name() + " failed", failure);
    return new TApplicationException(TApplicationException.INTERNAL_ERROR, message);
  }

  private static String messageOf(Throwable failure) {
    return Texts.shorten(String.valueOf(failure.getMessage()), LONGEST_MESSAGE);
  }
}
