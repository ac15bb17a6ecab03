package dev.heirloom.nativeapi;

import static dev.heirloom.server.net.FrameReader.OWN_BUFFER_BYTES;

import dev.heirloom.server.net.Connection;
import dev.heirloom.type.ByteSink;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs one connection's requests at once, with as few wake-ups and system calls as it can.
 *
 * <p>The connection's own thread reads. It runs a statement itself if that was quick the last time,
 * and gives any other to a worker. The answers to all that arrived together leave together, and its
 * writes wait for one sync, on one worker. If a statement turns out slow after all, a stand-in
 * takes over the reading until it has ended.
 */
final class Multiplexer {
  /** A statement that has held the reading thread for this long gets a stand-in. */
  private static final int PATIENCE_MILLIS = 10;

  private final NativeCall.Shared shared;
  private final Connection connection;
  private final NativeFraming frames;
  private final CallThreads workers;
  private volatile boolean clientHasGone;

  // This object's monitor guards the rest.

  private ByteSink unsent = new ByteSink();
  private List<NativeCall> unsynced = new ArrayList<>();
  private int running;

  /** The statement that the connection's own thread is running. */
  private @Nullable NativeCall inline;

  private boolean isWatched;
  private boolean hasStandIn;
  private @Nullable IOException standInFailure;

  Multiplexer(NativeCall.Shared shared, NativeFraming frames, CallThreads workers) {
    this.shared = shared;
    this.connection = shared.connection();
    this.frames = frames;
    this.workers = workers;
  }

  /** Returns when the client has left or the server stops, and no call runs any more. */
  void serve() throws IOException {
    try {
      while (!connection.isStopping()) {
        awaitFrame();
        NativeCall statement = readCall();
        if (statement != null && statement.isQuick()) {
          runInline(statement);
        } else if (statement != null) {
          runOnWorker(statement);
        }
      }
    } finally {
      clientHasGone = true;
      try {
        flush();
      } finally {
        awaitWorkers();
      }
    }
  }

  private void awaitFrame() throws IOException {
    if (!frames.hasFrame()) {
      flush();
    }
    frames.awaitFrame();
  }

  /** Reads a request, and returns it if it is a statement to run. Any other has been answered. */
  private @Nullable NativeCall readCall() throws IOException {
    Header header = frames.nextHeader();
    NativeCall call = new NativeCall(shared, header, connection.newLease(), () -> clientHasGone);
    if (call.isStatement() && !hasRoom()) {
      flush();
      awaitRoom();
    }
    try {
      if (call.read(frames)) {
        return call;
      }
      answer(call);
      return null;
    } catch (IOException | RuntimeException | Error e) {
      call.release();
      throw e;
    }
  }

  private void runInline(NativeCall call) throws IOException {
    beginInline(call);
    boolean wasRelieved;
    try {
      call.run();
    } finally {
      wasRelieved = endInline();
    }
    if (!wasRelieved) {
      answer(call);
      return;
    }
    complete(List.of(call));
    awaitStandIn();
  }

  private void runOnWorker(NativeCall call) {
    startWorker(
        List.of(call),
        () -> {
          call.run();
          complete(List.of(call));
        });
  }

  /** Sends an answer from the reading thread, at the next flush if it is small. */
  private void answer(NativeCall call) throws IOException {
    if (call.pendingSync() == null && !call.isSmall()) {
      complete(List.of(call));
    } else if (hold(call) > OWN_BUFFER_BYTES) {
      flush();
    }
  }

  private synchronized int hold(NativeCall call) {
    if (call.pendingSync() == null) {
      call.appendTo(unsent);
    } else {
      unsynced.add(call);
    }
    return unsent.size();
  }

  /** Passes on all that the reading thread has held back. It does so before it waits. */
  private void flush() throws IOException {
    ByteSink answers;
    List<NativeCall> writes;
    synchronized (this) {
      if (unsent.size() == 0 && unsynced.isEmpty()) {
        return;
      }
      answers = unsent;
      writes = unsynced;
      unsent = new ByteSink();
      unsynced = new ArrayList<>();
    }
    if (!writes.isEmpty()) {
      startWorker(writes, () -> complete(writes));
    }
    frames.send(answers);
  }

  /** Makes the calls' writes durable, and only then sends their answers. */
  private void complete(List<NativeCall> calls) {
    try {
      calls.stream()
          .map(NativeCall::pendingSync)
          .filter(Objects::nonNull)
          .distinct()
          .forEach(sync -> sync(sync, calls));
      ByteSink answers = new ByteSink();
      for (NativeCall call : calls) {
        if (call.isSmall()) {
          call.appendTo(answers);
        } else {
          call.send();
        }
      }
      frames.send(answers);
    } catch (IOException e) {
      connection.abort();
    } finally {
      calls.forEach(NativeCall::release);
    }
  }

  private static void sync(Runnable sync, List<NativeCall> calls) {
    try {
      sync.run();
    } catch (RuntimeException e) {
      calls.stream().filter(call -> sync.equals(call.pendingSync())).forEach(call -> call.fail(e));
    }
  }

  /** A task that fails closes the connection, since its client would wait for ever. */
  private void startWorker(List<NativeCall> calls, Runnable task) {
    countWorkers(1);
    Runnable onFailure =
        () -> {
          calls.forEach(NativeCall::release);
          connection.abort();
          countWorkers(-1);
        };
    workers.start(
        () -> {
          task.run();
          countWorkers(-1);
        },
        onFailure);
  }

  private synchronized void countWorkers(int change) {
    running += change;
    notifyAll();
  }

  private synchronized boolean hasRoom() {
    return workers.hasRoom(running);
  }

  /** The client's further requests wait in the socket meanwhile. */
  private synchronized void awaitRoom() {
    while (!hasRoom()) {
      pause();
    }
  }

  private synchronized void awaitWorkers() {
    if (hasStandIn) {
      connection.abort();
    }
    while (running > 0 || hasStandIn) {
      pause();
    }
  }

  private synchronized void beginInline(NativeCall call) {
    inline = call;
    if (!isWatched) {
      isWatched = true;
      workers.after(PATIENCE_MILLIS, () -> watch(call));
    }
  }

  /** Returns whether a stand-in has taken over. */
  private synchronized boolean endInline() {
    inline = null;
    return hasStandIn;
  }

  /** {@code seen} is the statement that was running when this was scheduled. */
  private synchronized void watch(NativeCall seen) {
    NativeCall current = inline;
    isWatched = false;
    if (current != null && !current.equals(seen)) {
      beginInline(current);
    } else if (current != null) {
      hasStandIn = true;
      workers.start(this::standIn, () -> endStandIn(new IOException("the stand-in failed")));
    }
  }

  private void standIn() {
    try {
      for (awaitFrame(); isStillInline(); awaitFrame()) {
        NativeCall statement = readCall();
        if (statement != null) {
          runOnWorker(statement);
        }
      }
      endStandIn(null);
    } catch (IOException e) {
      endStandIn(e);
    }
  }

  private synchronized boolean isStillInline() {
    return inline != null;
  }

  private synchronized void endStandIn(@Nullable IOException failure) {
    hasStandIn = false;
    standInFailure = failure;
    if (failure != null) {
      clientHasGone = true;
    }
    notifyAll();
  }

  /** The stand-in hands the reading back when the next frame arrives. */
  private synchronized void awaitStandIn() throws IOException {
    while (hasStandIn) {
      pause();
    }
    if (standInFailure != null) {
      throw standInFailure;
    }
  }

  /** An interrupt closes the connection, but the wait goes on: calls must not outlive the store. */
  @SuppressWarnings("WaitNotInLoop") // Its callers loop.
  private void pause() {
    try {
      wait();
    } catch (InterruptedException e) {
      connection.abort();
    }
  }
}
