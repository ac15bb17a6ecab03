package dev.heirloom.nativeapi;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;

/**
 * The start of a frame, unchecked.
 *
 * @param version with the bit that marks a response, if that is set
 * @param stream pairs an answer with its request
 * @param length of the body
 */
record Header(int version, int flags, int stream, int opcode, int length) {
  static final int OLDEST_VERSION = 2;
  static final int NEWEST_VERSION = 4;
  static final int RESPONSE = 0x80;

  private static final int COMPRESSED = 0x01;
  private static final int CUSTOM_PAYLOAD = 0x04;

  /** The size of the header whose first byte this is. Before version 3, a stream has one byte. */
  static int size(int version) {
    return (version & 0x7f) < 3 ? 8 : 9;
  }

  static Header read(Bytes frame) {
    int version = frame.get(0) & 0xff;
    int size = size(version);
    int stream = size == 8 ? frame.get(2) : (short) frame.getUnsignedShort(2);
    return new Header(
        version, frame.get(1), stream, frame.get(size - 5) & 0xff, frame.getInt(size - 4));
  }

  /** Whether these bytes start with a whole frame. */
  static boolean startsWholeFrame(Bytes bytes) {
    int size = bytes.isEmpty() ? 1 : size(bytes.get(0));
    return bytes.length() >= size && bytes.length() - size >= bytes.getInt(size - 4);
  }

  boolean isCompressed() {
    return (flags & COMPRESSED) != 0;
  }

  boolean hasCustomPayload() {
    return version >= 4 && (flags & CUSTOM_PAYLOAD) != 0;
  }

  void write(ByteSink out) {
    out.putByte(version).putByte(flags);
    if (size(version) == 8) {
      out.putByte(stream);
    } else {
      out.putShort(stream);
    }
    out.putByte(opcode).putInt(length);
  }
}
