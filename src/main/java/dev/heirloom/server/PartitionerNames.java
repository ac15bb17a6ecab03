package dev.heirloom.server;

import dev.heirloom.model.Partitioner;
import java.util.Locale;

/** The names by which someone who starts a server chooses its partitioner. */
public final class PartitionerNames {
  private PartitionerNames() {}

  public static Partitioner parse(String name) {
    return switch (name.toLowerCase(Locale.ROOT)) {
      case "murmur3" -> Partitioner.MURMUR3;
      case "random" -> Partitioner.RANDOM;
      case "byteordered" -> Partitioner.BYTE_ORDERED;
      case "orderpreserving" -> Partitioner.ORDER_PRESERVING;
      default ->
          throw new IllegalArgumentException(
              "the partitioner is murmur3, random or byteordered, or for keys of text orderpreserving, not "
                  + name);
    };
  }
}
