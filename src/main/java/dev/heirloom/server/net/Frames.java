package dev.heirloom.server.net;

/** Sizes that both directions share. A frame is a four-byte length and a message of that length. */
final class Frames {
  static final int HEADER_BYTES = Integer.BYTES;

  /** The buffers of a new connection. */
  static final int FIRST_BUFFER_BYTES = 1024;

  /** The largest buffer that a connection keeps. Larger ones come from the {@link MemoryBudget}. */
  static final int OWN_BUFFER_BYTES = 16 * 1024;

  /** The most to read or write at once: the JDK keeps a native buffer of that size per thread. */
  static final int TRANSFER_BYTES = 128 * 1024;

  static final String BUSY =
      "The server has no memory free for large requests and answers: try again, or use smaller"
          + " batches and pages";

  private Frames() {}
}
