package dev.heirloom.migrate.copy;

import dev.heirloom.client.RowScan;
import dev.heirloom.model.Partitioner;
import java.math.BigInteger;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Cuts a ring into token ranges that cover it once, for threads to scan. */
final class RingShares {
  private static final int SHARES = 64;

  private RingShares() {}

  /** Each share narrows a scan. The ring of an unknown partitioner is one share. */
  static List<UnaryOperator<RowScan>> of(String partitionerClass) {
    return Partitioner.withClassName(partitionerClass)
        .map(known -> IntStream.range(0, SHARES).mapToObj(i -> share(known, i)).toList())
        .orElse(List.of(UnaryOperator.identity()));
  }

  private static UnaryOperator<RowScan> share(Partitioner partitioner, int index) {
    return scan -> scan.betweenTokens(border(partitioner, index), border(partitioner, index + 1));
  }

  private static String border(Partitioner partitioner, int index) {
    return switch (partitioner) {
      case MURMUR3 ->
          index == SHARES
              ? Long.toString(Long.MAX_VALUE)
              : part(Long.SIZE, index).add(BigInteger.valueOf(Long.MIN_VALUE)).toString();
      case RANDOM -> index == 0 ? "-1" : part(127, index).toString();
      case BYTE_ORDERED -> index % SHARES == 0 ? "" : "%02x".formatted(part(Byte.SIZE, index));
    };
  }

  private static BigInteger part(int bits, int index) {
    return BigInteger.valueOf(index).shiftLeft(bits).divide(BigInteger.valueOf(SHARES));
  }
}
