package dev.heirloom.server.net;

import static dev.heirloom.server.net.FrameReader.FIRST_BUFFER_BYTES;
import static dev.heirloom.server.net.FrameReader.OWN_BUFFER_BYTES;
import static dev.heirloom.server.net.FrameReader.TRANSFER_BYTES;

import dev.heirloom.model.RequestException;
import dev.heirloom.type.ByteSink;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.ref.WeakReference;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives a connection's answers room to be written in, and sends them as frames. */
public final class FrameWriter implements ByteSink.Growth {
  private static final int LARGEST_SPARE = 1 << 20;

  private final Output output;
  private final MemoryBudget.Lease lease;
  private final int headerBytes;
  private final int answerLimit;
  private byte[] buffer = new byte[FIRST_BUFFER_BYTES];

  /** The last large array, for a client that pages. Held weakly, so it takes nobody's memory. */
  private @Nullable WeakReference<byte[]> spare;

  /** A connection's output, which all its writers share. */
  static final class Output {
    private final OutputStream stream;

    /** Of the frame being sent and those behind it. They stall together, or not at all. */
    private final Set<MemoryBudget.Lease> leases = ConcurrentHashMap.newKeySet();

    Output(OutputStream stream) {
      this.stream = stream;
    }

    private synchronized void write(ByteSink frame) throws IOException {
      for (int sent = 0; sent < frame.size(); sent += TRANSFER_BYTES) {
        int count = Math.min(frame.size() - sent, TRANSFER_BYTES);
        stream.write(frame.array(), sent, count);
        leases.forEach(lease -> lease.moved(count));
      }
    }
  }

  FrameWriter(Output output, MemoryBudget.Lease lease, int headerBytes, int answerLimit) {
    this.output = output;
    this.headerBytes = headerBytes;
    this.lease = lease;
    this.answerLimit = answerLimit;
  }

  /**
   * A sink for one frame, which starts with room for the header. It throws {@link RequestException}
   * if it gets too large.
   */
  public ByteSink begin() {
    ByteSink frame = new ByteSink(buffer, this);
    frame.reserve(headerBytes);
    return frame;
  }

  /** Sends a frame whose header has been filled in. Frames of several writers never mix. */
  public void send(ByteSink frame) throws IOException {
    if (lease.held() == 0) {
      output.write(frame);
      return;
    }
    lease.beginTransit();
    output.leases.add(lease);
    try {
      output.write(frame);
    } finally {
      output.leases.remove(lease);
      lease.endTransit();
    }
  }

  @Override
  public byte[] grow(byte[] full, int needed) {
    int largest = headerBytes + answerLimit;
    if (needed > largest) {
      throw RequestException.invalid(
          "The answer is larger than the limit of "
              + answerLimit
              + " bytes. Page through it: ask for a smaller count, and start each call at the"
              + " last column or key of the one before");
    }
    int size = (int) Math.min(largest, Math.max(needed, 2L * full.length));
    if (needed <= OWN_BUFFER_BYTES) {
      buffer = Arrays.copyOf(full, Math.min(size, OWN_BUFFER_BYTES));
      return buffer;
    }
    byte[] reusable = spare == null ? null : spare.get();
    if (reusable != null && reusable.length >= needed) {
      lease(reusable.length, full);
      System.arraycopy(full, 0, reusable, 0, full.length);
      return reusable;
    }
    lease(size, full);
    byte[] larger = Arrays.copyOf(full, size);
    if (size <= LARGEST_SPARE) {
      spare = new WeakReference<>(larger);
    }
    return larger;
  }

  private void lease(int size, byte[] replaced) {
    int leased = replaced.length > OWN_BUFFER_BYTES ? replaced.length : 0;
    lease.require(size - leased);
  }
}
