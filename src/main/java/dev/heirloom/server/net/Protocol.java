package dev.heirloom.server.net;

import java.io.IOException;

/** What a port speaks. */
@FunctionalInterface
public interface Protocol {
  /**
   * Answers one client, on the connection's own thread, until it leaves or the connection is
   * stopping.
   *
   * @throws ProtocolException if the client speaks something else; the message is logged
   */
  void serve(Connection connection) throws IOException;
}
