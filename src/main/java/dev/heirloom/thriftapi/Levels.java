package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Consistency;
import dev.heirloom.thrift.ConsistencyLevel;
import org.jspecify.annotations.Nullable;

/** Converts consistency levels. */
final class Levels {
  private Levels() {}

  static Consistency of(@Nullable ConsistencyLevel level) {
    if (level == null) {
      throw invalid("Unknown consistency level");
    }
    return Consistency.valueOf(level.name());
  }
}
