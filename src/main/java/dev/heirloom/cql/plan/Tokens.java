package dev.heirloom.cql.plan;

import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;

/** Tokens as CQL values. Their text is the same either way, so it serves to convert them. */
public final class Tokens {
  private Tokens() {}

  public static DataType typeOf(Partitioner partitioner) {
    return switch (partitioner) {
      case MURMUR3 -> ScalarType.LONG;
      case RANDOM -> ScalarType.INTEGER;
      case BYTE_ORDERED -> ScalarType.BYTES;
    };
  }

  public static Token fromValue(Bytes value, Partitioner partitioner) {
    return partitioner.parse(typeOf(partitioner).format(value));
  }

  static Bytes toValue(Token token, Partitioner partitioner) {
    return typeOf(partitioner).parse(partitioner.format(token));
  }
}
