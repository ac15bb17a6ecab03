package dev.heirloom.server;

import com.sun.management.UnixOperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/**
 * What clients may ask of a server. Each default is far above real use.
 *
 * @param frameBytes the size of one request
 * @param answerBytes the size of one answer; a larger one is refused, never shortened
 * @param connections open at once
 * @param bufferedBytes held by large requests and answers in transit, over all connections
 * @param nesting of structs and collections in a request
 */
public record Limits(
    int frameBytes, int answerBytes, int connections, long bufferedBytes, int nesting) {
  private static final int MEBIBYTE = 1 << 20;
  private static final int LARGEST_MESSAGE = 1024 * MEBIBYTE;
  private static final int DEEPEST_NESTING = 256;
  private static final int HEAP_PER_CONNECTION = 128 * 1024;

  /** The defaults for this JVM's heap. */
  public static final Limits DEFAULTS = forHeap(Runtime.getRuntime().maxMemory());

  public Limits {
    requireRange("frame size", frameBytes, LARGEST_MESSAGE);
    requireRange("answer size", answerBytes, LARGEST_MESSAGE);
    requireRange("number of connections", connections, Integer.MAX_VALUE);
    requireRange("buffer memory", bufferedBytes, Long.MAX_VALUE);
    requireRange("nesting", nesting, DEEPEST_NESTING);
  }

  /** A heap of under 512 MiB lowers the defaults, so that clients cannot fill it. */
  static Limits forHeap(long heapBytes) {
    return new Limits(
        15 * MEBIBYTE,
        (int) Math.min(64 * MEBIBYTE, heapBytes / 8),
        (int) Math.min(4_096, heapBytes / HEAP_PER_CONNECTION),
        Math.min(96 * MEBIBYTE, heapBytes / 4),
        32);
  }

  /**
   * How many files and sockets this process may have open. Clients get at most half of them, so
   * that they cannot leave the store without any.
   */
  public static long descriptors() {
    return ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean unix
        ? unix.getMaxFileDescriptorCount()
        : Integer.MAX_VALUE;
  }

  private static void requireRange(String what, long value, long largest) {
    if (value < 1 || value > largest) {
      throw new IllegalArgumentException(
          "the limit on " + what + " must be from 1 to " + largest + ", not " + value);
    }
  }
}
