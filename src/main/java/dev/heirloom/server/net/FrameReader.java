package dev.heirloom.server.net;

import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.Arrays;

/** Cuts a connection's input into frames. Buffers grow with what arrives, not what is claimed. */
public final class FrameReader {
  /** The buffers of a new connection. */
  static final int FIRST_BUFFER_BYTES = 1024;

  /** The largest buffer that a connection keeps. Larger ones come from the {@link MemoryBudget}. */
  public static final int OWN_BUFFER_BYTES = 16 * 1024;

  /** The most to read or write at once: the JDK keeps a native buffer of that size per thread. */
  static final int TRANSFER_BYTES = 128 * 1024;

  /** Enough for the method name and sequence number that an answer must repeat. */
  private static final int MESSAGE_HEAD_BYTES = 64;

  private static final int MESSAGE_HEAD_MILLIS = 1_000;

  /**
   * A batch of tiny cells takes over ten times its size once decoded. The budget is at most a
   * quarter of the heap, so charging this much more keeps such batches from filling the rest.
   */
  private static final long DECODING_FACTOR = 4;

  private final Socket socket;
  private final InputStream input;

  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];
  private int start;
  private int end;

  FrameReader(Socket socket) throws IOException {
    this.socket = socket;
    this.input = socket.getInputStream();
  }

  /** The refusal of a request that is past the limit. */
  public static RequestException tooLarge(long length, int frameLimit) {
    return RequestException.invalid(
        "The request of %d bytes is larger than the frame limit of %d: send smaller batches"
            .formatted(length, frameLimit));
  }

  /**
   * Waits for the next {@code count} bytes, and shows all that have arrived without consuming any.
   *
   * @throws EOFException if the client has gone
   */
  public Bytes await(int count) throws IOException {
    fill(count);
    return buffered();
  }

  /**
   * Gets ready to {@link #read} a message. False means that there is no memory for it. A client has
   * to fill the connection's own buffer before it is given more.
   */
  public boolean makeRoomToRead(int length, MemoryBudget.Lease lease) throws IOException {
    fill(Math.min(length, OWN_BUFFER_BYTES));
    return length <= OWN_BUFFER_BYTES || lease.take(length);
  }

  /** The message, which is valid until the next frame is read. */
  public Bytes read(int length, MemoryBudget.Lease lease) throws IOException {
    if (length > OWN_BUFFER_BYTES) {
      return readLarge(length, lease);
    }
    start += length;
    return Bytes.wrap(buffer, start - length, length);
  }

  /** Takes the memory to work on a message that has been read. False means that there is none. */
  public static boolean makeRoomToDecode(int length, MemoryBudget.Lease lease) {
    return length <= OWN_BUFFER_BYTES || lease.take(DECODING_FACTOR * length);
  }

  private Bytes readLarge(int length, MemoryBudget.Lease lease) throws IOException {
    byte[] message = buffered().toArray();
    int filled = message.length;
    start = end;
    lease.beginTransit();
    while (filled < length) {
      if (filled == message.length) {
        message = Arrays.copyOf(message, (int) Math.min(length, 2L * filled));
      }
      int count = readSome(message, filled, Math.min(message.length - filled, TRANSFER_BYTES));
      lease.moved(count);
      filled += count;
    }
    lease.endTransit();
    return Bytes.wrap(message);
  }

  /** The start of a message that will not be read, or as much of it as arrives promptly. */
  public Bytes peek(int length) throws IOException {
    socket.setSoTimeout(MESSAGE_HEAD_MILLIS);
    try {
      fill(Math.min(length, MESSAGE_HEAD_BYTES));
      return buffered();
    } catch (SocketTimeoutException e) {
      return buffered();
    } finally {
      socket.setSoTimeout(0);
    }
  }

  /** Throws a message away as it arrives, so that the connection stays usable. */
  public void skip(int length) throws IOException {
    int left = length;
    while (left > 0) {
      int count = Math.min(left, OWN_BUFFER_BYTES);
      fill(count);
      start += count;
      left -= count;
    }
  }

  /** What has arrived and is not yet consumed. This never waits. */
  public Bytes buffered() {
    return Bytes.wrap(buffer, start, end - start);
  }

  /** Reads until {@code count} bytes are buffered, and takes whatever else has arrived. */
  private void fill(int count) throws IOException {
    if (end - start >= count) {
      return;
    }
    // A full buffer grows, so that a client that sends many requests at once costs few reads.
    boolean grows = end == buffer.length && end < OWN_BUFFER_BYTES;
    byte[] next = grows ? new byte[2 * buffer.length] : buffer;
    System.arraycopy(buffer, start, next, 0, end - start);
    buffer = next;
    end -= start;
    start = 0;
    while (end < count) {
      if (end == buffer.length) {
        buffer = Arrays.copyOf(buffer, 2 * buffer.length);
      }
      end += readSome(buffer, end, buffer.length - end);
    }
  }

  private int readSome(byte[] target, int offset, int most) throws IOException {
    int count = input.read(target, offset, most);
    if (count < 0) {
      throw new EOFException();
    }
    return count;
  }

  /**
   * Whether the client has closed its end, asked while one of its calls is being answered. What it
   * sent meanwhile is kept behind that call's message, as far as there is room.
   */
  public boolean isClosedByClient() {
    if (end == buffer.length) {
      if (end - start >= OWN_BUFFER_BYTES) {
        return false;
      }
      // The message being answered is still in use, so the unread bytes move to another array.
      buffer = Arrays.copyOfRange(buffer, start, start + OWN_BUFFER_BYTES);
      end -= start;
      start = 0;
    }
    try {
      socket.setSoTimeout(1);
      try {
        end += readSome(buffer, end, buffer.length - end);
      } finally {
        socket.setSoTimeout(0);
      }
      return false;
    } catch (SocketTimeoutException stillThere) {
      return false;
    } catch (IOException e) {
      return true;
    }
  }
}
