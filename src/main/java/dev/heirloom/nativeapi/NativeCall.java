package dev.heirloom.nativeapi;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.CallObserver;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.FrameReader;
import dev.heirloom.server.net.FrameWriter;
import dev.heirloom.server.net.LeasedCall;
import dev.heirloom.server.net.MemoryBudget;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One request, from its header to its answer, on one thread at a time. */
final class NativeCall extends LeasedCall {
  /** What the calls of one connection have in common. */
  record Shared(
      Connection connection,
      NativeSession session,
      StatementCalls statements,
      CallObserver observer,
      ThrottledLog log) {}

  private final Shared shared;
  private final Header header;
  private final Opcode opcode;
  private final MemoryBudget.Lease lease;
  private final FrameWriter writer;
  private final Response response;

  private long startedAt = System.nanoTime();
  private @Nullable NativeRequest request;
  private @Nullable Runnable pendingSync;
  private NativeError.@Nullable Code failure;

  NativeCall(
      Shared shared, Header header, MemoryBudget.Lease lease, BooleanSupplier clientHasGone) {
    super(shared.connection, lease, clientHasGone);
    this.shared = shared;
    this.header = header;
    this.opcode = requireNonNull(Opcode.of(header.opcode()));
    this.lease = lease;
    this.writer = shared.connection.newWriter(lease, 0);
    this.response = new Response(writer.begin(), header.version(), header.stream());
  }

  /**
   * Reads the request's body, and answers it unless it is a statement.
   *
   * @return whether it is a statement that is still to be {@link #run}
   */
  boolean read(NativeFraming frames) throws IOException {
    try {
      shared.session.admit(opcode);
      request = RequestDecoder.decode(header, opcode, frames.body(header, lease));
      startedAt = System.nanoTime();
      if (opcode.isStatement()) {
        return true;
      }
      shared.session.answer(request, response);
    } catch (RuntimeException | VirtualMachineError e) {
      fail(e);
    }
    return false;
  }

  boolean isStatement() {
    return opcode.isStatement();
  }

  boolean isQuick() {
    return lease.held() == 0 && shared.statements.isQuick(requireNonNull(request));
  }

  /** Works out a statement's answer. */
  void run() {
    attach();
    begin();
    try {
      shared.statements.answer(requireNonNull(request), shared.session, response);
    } catch (RuntimeException | Error e) {
      fail(e);
    } finally {
      detach();
    }
  }

  @Override
  public String caller() {
    return describe(shared.session.user(), shared.connection.peer());
  }

  @Override
  public boolean isNative() {
    return true;
  }

  @Override
  public void syncBeforeAnswer(Runnable sync) {
    if (pendingSync != null && !pendingSync.equals(sync)) {
      pendingSync.run();
    }
    pendingSync = sync;
  }

  /** What must have run, and succeeded, before the answer is sent. */
  @Nullable Runnable pendingSync() {
    return pendingSync;
  }

  /** Replaces the answer with an error. */
  void fail(Throwable cause) {
    NativeError error = errorFor(cause);
    if (error.code() == NativeError.Code.SERVER_ERROR) {
      shared.log.error("A call of " + opcode.method() + " failed", cause);
    } else if (error.code() == NativeError.Code.PROTOCOL_ERROR) {
      shared.connection.logRefusal(Texts.describe(error));
    }
    failure = error.code();
    error.write(response);
  }

  private NativeError errorFor(Throwable cause) {
    if (cause instanceof NativeError ready) {
      return ready;
    } else if (cause instanceof RequestException refusal) {
      return shared.statements.errorFor(refusal, request);
    } else if (cause instanceof InvalidValueException) {
      return new NativeError(NativeError.Code.INVALID, Texts.describe(cause));
    }
    return new NativeError(
        NativeError.Code.SERVER_ERROR,
        "Internal error processing " + opcode + "; see the server's log");
  }

  /** Whether the answer may be copied, to be sent together with others. */
  boolean isSmall() {
    return response.sink().size() <= FrameReader.OWN_BUFFER_BYTES;
  }

  /** Ends the call by adding its answer to others. */
  void appendTo(ByteSink answers) {
    answers.put(finish().view());
    release();
  }

  /** Ends the call by sending its answer. */
  void send() throws IOException {
    writer.send(finish());
    release();
  }

  /** Gives its memory back. This is all that is left to do once the connection has failed. */
  void release() {
    lease.release();
  }

  private ByteSink finish() {
    shared.observer.called(
        opcode.method(), System.nanoTime() - startedAt, failure == null ? null : failure.name());
    return response.finish();
  }
}
