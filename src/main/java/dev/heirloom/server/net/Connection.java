package dev.heirloom.server.net;

import dev.heirloom.server.Conversation;
import dev.heirloom.server.Limits;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket. A thread of its own reads a call, answers it, and reads the next. */
final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Socket socket;
  private final Limits limits;
  private final ThrottledLog log;
  private final MemoryBudget.Lease lease;
  private volatile boolean stopping;

  Connection(Socket socket, Limits limits, MemoryBudget budget, ThrottledLog log) {
    this.socket = socket;
    this.limits = limits;
    this.log = log;
    this.lease = budget.lease(this::evict);
  }

  /** Answers calls until the client leaves, misbehaves or is told to stop. */
  void serve(Conversation.Factory conversations, @Nullable SSLContext tls) {
    try (Socket stream = tls == null ? socket : secure(tls)) {
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      serveCalls(stream, conversations.begin(socket.getInetAddress(), socket.getLocalAddress()));
    } catch (ProtocolException e) {
      logClosing(String.valueOf(e.getMessage()));
    } catch (SSLException e) {
      logClosing("this port needs TLS, which failed: " + e.getMessage());
    } catch (IOException e) {
      LOG.trace("{} has gone", this, e);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      log.error("Closed " + this + " after a fault", e);
    } finally {
      abort();
    }
  }

  private Socket secure(SSLContext tls) throws IOException {
    return tls.getSocketFactory().createSocket(socket, null, true);
  }

  private void serveCalls(Socket stream, Conversation conversation) throws IOException {
    FrameReader requests = new FrameReader(stream, lease);
    FrameWriter answers = new FrameWriter(stream.getOutputStream(), lease, limits.answerBytes());
    while (!stopping) {
      try {
        serveCall(conversation, requests, answers);
      } finally {
        lease.release();
      }
    }
  }

  private void serveCall(Conversation conversation, FrameReader requests, FrameWriter answers)
      throws IOException {
    int length = requests.nextLength();
    if (length > limits.frameBytes() || !requests.makeRoomToRead(length)) {
      String reason = length > limits.frameBytes() ? tooLarge(length) : Frames.BUSY;
      refuse(conversation, requests.peek(length), length, reason, answers);
      requests.skip(length);
      return;
    }
    Bytes request = requests.read(length);
    if (requests.makeRoomToDecode(length)) {
      ByteSink answer = answers.begin();
      conversation.answer(request, answer);
      answers.send(answer);
    } else {
      refuse(conversation, request, length, Frames.BUSY, answers);
    }
  }

  private void refuse(
      Conversation conversation, Bytes start, int length, String reason, FrameWriter answers)
      throws IOException {
    ByteSink answer = answers.begin();
    try {
      conversation.refuse(start, reason, answer);
    } catch (ProtocolException e) {
      throw new ProtocolException("it sent a frame length of " + length + " and no Thrift call");
    }
    log.warn("Refused a request on " + this + ": " + reason);
    answers.send(answer);
  }

  private String tooLarge(int length) {
    return "The request of %d bytes is larger than the frame limit of %d: send smaller batches"
        .formatted(length, limits.frameBytes());
  }

  /** Ends the connection once the call in flight, if any, is answered. */
  void stop() {
    stopping = true;
    try {
      socket.shutdownInput();
    } catch (IOException e) {
      abort();
    }
  }

  /** Ends the connection now. This closes the socket under any TLS, so it never blocks. */
  void abort() {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Could not close {}", this, e);
    }
  }

  private void evict() {
    if (!socket.isClosed()) {
      logClosing("it stalled in a large request or answer while others needed the memory");
      abort();
    }
  }

  private void logClosing(String reason) {
    if (!stopping) {
      log.warn("Closed " + this + ": " + reason);
    }
  }

  @Override
  public String toString() {
    return "the connection from "
        + socket.getInetAddress().getHostAddress()
        + ":"
        + socket.getPort();
  }
}
