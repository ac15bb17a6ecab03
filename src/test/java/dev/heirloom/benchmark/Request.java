package dev.heirloom.benchmark;

import static org.apache.thrift.protocol.TType.BOOL;
import static org.apache.thrift.protocol.TType.I32;
import static org.apache.thrift.protocol.TType.I64;
import static org.apache.thrift.protocol.TType.STOP;
import static org.apache.thrift.protocol.TType.STRING;
import static org.apache.thrift.protocol.TType.STRUCT;

import dev.heirloom.thrift.ConsistencyLevel;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;

/** Encodes calls into one reused frame. Generated code would cost more than the servers do. */
final class Request {
  private static final int CALL = 0x80010001;

  private final ByteBuffer frame = ByteBuffer.allocate(1 << 14);
  private int sequence;

  Request begin(String method) {
    frame.clear().putInt(0).putInt(CALL);
    return text(method).i32(++sequence);
  }

  int sequence() {
    return sequence;
  }

  /** Ends the arguments with consistency level ONE, and sends them. */
  void send(int consistencyId, OutputStream socket) throws IOException {
    field(I32, consistencyId).i32(ConsistencyLevel.ONE.getValue()).stop();
    frame.putInt(0, frame.position() - Integer.BYTES);
    socket.write(frame.array(), 0, frame.position());
  }

  Request field(byte type, int id) {
    frame.put(type).putShort((short) id);
    return this;
  }

  Request stop() {
    frame.put(STOP);
    return this;
  }

  Request i32(int value) {
    frame.putInt(value);
    return this;
  }

  Request i64(long value) {
    frame.putLong(value);
    return this;
  }

  Request binary(byte[] value) {
    frame.putInt(value.length).put(value);
    return this;
  }

  Request text(String ascii) {
    frame.putInt(ascii.length());
    for (int i = 0; i < ascii.length(); i++) {
      frame.put((byte) ascii.charAt(i));
    }
    return this;
  }

  Request list(byte elementType, int size) {
    frame.put(elementType).putInt(size);
    return this;
  }

  /** A map with one entry, whose key is a string. */
  Request singletonMap(byte valueType) {
    frame.put(STRING).put(valueType).putInt(1);
    return this;
  }

  Request key(long row) {
    return i32(Cells.KEY_BYTES).i64(Cells.TEXT).i64(row);
  }

  Request parent(int id, Family family) {
    return field(STRUCT, id).field(STRING, 3).text(family.name()).stop();
  }

  Request predicate(int id, byte[] start, byte[] finish, boolean reversed, int count) {
    field(STRUCT, id).field(STRUCT, 2);
    field(STRING, 1).binary(start).field(STRING, 2).binary(finish).field(BOOL, 3);
    frame.put((byte) (reversed ? 1 : 0));
    return field(I32, 4).i32(count).stop().stop();
  }

  Request column(int id, long row, int cell, long timestamp) {
    long noise = Cells.noise(row, cell, timestamp);
    field(STRUCT, id).field(STRING, 1).binary(Cells.name(cell));
    field(STRING, 2).i32(Cells.VALUE_BYTES);
    i64(noise).i64(Cells.mix(noise)).i64(Cells.TEXT).i64(Cells.TEXT);
    return field(I64, 3).i64(timestamp).stop();
  }
}
