package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.WrongAnswerException.check;
import static org.apache.thrift.protocol.TType.I64;
import static org.apache.thrift.protocol.TType.LIST;
import static org.apache.thrift.protocol.TType.STOP;
import static org.apache.thrift.protocol.TType.STRING;
import static org.apache.thrift.protocol.TType.STRUCT;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Checks answers where they lie in one reused frame. Fields must come in the order of their ids.
 */
final class Reply {
  private static final int REPLY = 0x80010002;

  private final ByteBuffer frame = ByteBuffer.allocate(1 << 18);

  /** Reads an answer up to its result. The type STOP stands for void. */
  Reply receive(InputStream socket, int sequence, byte resultType) throws IOException {
    frame.clear();
    int received = 0;
    while (received < Integer.BYTES || received < Integer.BYTES + frame.getInt(0)) {
      int count = socket.read(frame.array(), received, frame.capacity() - received);
      check(count > 0, "the connection closed, or a reply was far too long");
      received += count;
    }
    check(frame.limit(received).getInt() == frame.remaining(), "bytes after a reply");
    int kind = frame.getInt();
    int methodLength = frame.getInt();
    frame.position(frame.position() + methodLength);
    check(frame.getInt() == sequence, "a reply to another call");
    if (kind != REPLY || !isNext(resultType, 0)) {
      String text = new String(frame.array(), 0, received, StandardCharsets.ISO_8859_1);
      throw new WrongAnswerException("a call failed:" + text.replaceAll("[^ -~]+", " "));
    }
    return this;
  }

  Reply expectList(int size) {
    check(frame.get() == STRUCT && frame.getInt() == size, "the wrong number of cells or rows");
    return this;
  }

  void expectMap(int size) {
    check(
        frame.get() == STRING && frame.get() == LIST && frame.getInt() == size,
        "the wrong number of rows");
  }

  long readKey() {
    check(frame.getInt() == Cells.KEY_BYTES && frame.getLong() == Cells.TEXT, "a wrong row key");
    return frame.getLong();
  }

  void expectRow(long row, int count) {
    check(isNext(STRING, 1) && readKey() == row, "a row out of order");
    check(isNext(LIST, 2), "a row without cells");
    expectCells(row, 0, 1, count);
    check(frame.get() == STOP, "a stray field in a row");
  }

  /** Cells as first written, whose numbers go from {@code first} by {@code step}. */
  void expectCells(long row, int first, int step, int count) {
    expectList(count);
    for (int i = 0; i < count; i++) {
      expectCell(row, first + i * step, Cells.TIMESTAMP);
    }
  }

  void expectCell(long row, int cell, long timestamp) {
    check(isNext(STRUCT, 1), "something other than a column");
    expectName(cell);
    long noise = Cells.noise(row, cell, timestamp);
    check(
        isNext(STRING, 2)
            && frame.getInt() == Cells.VALUE_BYTES
            && frame.getLong() == noise
            && frame.getLong() == Cells.mix(noise)
            && frame.getLong() == Cells.TEXT
            && frame.getLong() == Cells.TEXT,
        "a wrong value");
    check(isNext(I64, 3) && frame.getLong() == timestamp, "a wrong timestamp");
    check(frame.get() == STOP && frame.get() == STOP, "a stray field in a column");
  }

  void expectCounter(int cell, long total) {
    check(isNext(STRUCT, 3), "something other than a counter");
    expectName(cell);
    check(isNext(I64, 2) && frame.getLong() == total, "a wrong counter total");
    check(frame.get() == STOP && frame.get() == STOP, "a stray field in a counter");
  }

  private void expectName(int cell) {
    byte[] name = Cells.name(cell);
    check(isNext(STRING, 1) && frame.getInt() == name.length, "a wrong cell name");
    int start = frame.position();
    check(
        Arrays.equals(frame.array(), start, start + name.length, name, 0, name.length),
        "a wrong cell name");
    frame.position(start + name.length);
  }

  private boolean isNext(byte type, int id) {
    return frame.get() == type && (type == STOP || frame.getShort() == id);
  }
}
