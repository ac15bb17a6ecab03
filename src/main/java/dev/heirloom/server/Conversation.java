package dev.heirloom.server;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.net.InetAddress;
import java.net.ProtocolException;

/** The calls of one connection, which arrive one at a time and in order. */
public interface Conversation {
  /** Starts conversations. */
  @FunctionalInterface
  interface Factory {
    /** For a client at {@code peer} that reached this server at address {@code local}. */
    Conversation begin(InetAddress peer, InetAddress local);
  }

  /**
   * Appends to {@code reply} the message that answers the one in {@code request}, whose bytes are
   * reused afterwards. Failed calls are answered too.
   *
   * @throws ProtocolException if the request is not a Thrift message, so that nothing can be said
   *     in reply and the connection should close
   */
  void answer(Bytes request, ByteSink reply) throws ProtocolException;

  /** Appends an error that the client can show, for a request of which only the start was kept. */
  void refuse(Bytes startOfRequest, String reason, ByteSink reply) throws ProtocolException;
}
