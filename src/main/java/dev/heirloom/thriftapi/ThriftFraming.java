package dev.heirloom.thriftapi;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.Limits;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.FrameReader;
import dev.heirloom.server.net.FrameWriter;
import dev.heirloom.server.net.LeasedCall;
import dev.heirloom.server.net.MemoryBudget;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;

/** Thrift's framed transport on one connection: each frame is a four-byte length and a message. */
public final class ThriftFraming {
  static final int HEADER_BYTES = Integer.BYTES;

  /** The calls of one connection, which arrive one at a time and in order. */
  public interface Conversation {
    /**
     * Appends to {@code reply} the message that answers the first one in {@code request}, whose
     * bytes are reused afterwards. Failed calls are answered too.
     *
     * @return the bytes that follow that message, which are usually none
     * @throws ProtocolException if the request is not a Thrift message, so that nothing can be said
     *     in reply and the connection should close
     */
    Bytes answer(Bytes request, ByteSink reply) throws ProtocolException;

    /**
     * Appends an error that the client can show, for a request of which only the start was kept.
     */
    void refuse(Bytes startOfRequest, RequestException reason, ByteSink reply)
        throws ProtocolException;
  }

  private final Connection connection;
  private final Conversation conversation;
  private final int frameLimit;
  private final MemoryBudget.Lease lease;
  private final FrameReader requests;
  private final FrameWriter answers;
  private final LeasedCall call;

  public ThriftFraming(Connection connection, Limits limits, Conversation conversation)
      throws IOException {
    this.connection = connection;
    this.conversation = conversation;
    this.frameLimit = limits.frameBytes();
    this.lease = connection.newLease();
    this.requests = connection.newReader();
    this.answers = connection.newWriter(lease, HEADER_BYTES);
    this.call = new LeasedCall(connection, lease, requests::isClosedByClient);
  }

  /** Answers calls until the client leaves, misbehaves or is told to stop. */
  public void serve() throws IOException {
    call.attach();
    call.identify(null, connection.peer());
    while (!connection.isStopping()) {
      try {
        serveFrame(nextLength());
      } finally {
        lease.release();
      }
    }
  }

  private int nextLength() throws IOException {
    Bytes opening = requests.await(HEADER_BYTES);
    int length = opening.getInt(0);
    if (length == 0) {
      // Hector and Astyanax flush before they close, which sends an empty frame.
      throw new EOFException();
    }
    ProtocolSniffer.check(opening);

    requests.skip(HEADER_BYTES);
    return length;
  }

  private void serveFrame(int length) throws IOException {
    if (length > frameLimit || !requests.makeRoomToRead(length, lease)) {
      refuse(
          requests.peek(length),
          length,
          length > frameLimit ? FrameReader.tooLarge(length, frameLimit) : MemoryBudget.busy());
      requests.skip(length);
      return;
    }
    Bytes request = requests.read(length, lease);
    if (!FrameReader.makeRoomToDecode(length, lease)) {
      refuse(request, length, MemoryBudget.busy());
      return;
    }
    long forRequest = lease.held();
    while (!request.isEmpty()) {
      ByteSink answer = answers.begin();
      call.begin();
      request = conversation.answer(request, answer);
      send(answer);
      lease.release(lease.held() - forRequest);
    }
  }

  private void refuse(Bytes start, int length, RequestException reason) throws IOException {
    ByteSink answer = answers.begin();
    try {
      conversation.refuse(start, reason, answer);
    } catch (ProtocolException e) {
      throw new ProtocolException("it sent a frame length of " + length + " and no Thrift call");
    }
    connection.logRefusal(Texts.describe(reason));
    send(answer);
  }

  private void send(ByteSink answer) throws IOException {
    answer.setInt(0, answer.size() - HEADER_BYTES);
    answers.send(answer);
  }
}
