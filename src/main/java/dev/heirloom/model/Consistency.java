package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

/** How many replicas must answer. The {@code for} methods refuse a level unfit for that use. */
public enum Consistency {
  ANY,
  ONE,
  TWO,
  THREE,
  QUORUM,
  ALL,
  LOCAL_ONE,
  LOCAL_QUORUM,
  EACH_QUORUM,
  SERIAL,
  LOCAL_SERIAL;

  public boolean isSerial() {
    return this == SERIAL || this == LOCAL_SERIAL;
  }

  /** The fewest replicas that a keyspace must have for this level ever to be met. */
  public int fewestReplicas() {
    return switch (this) {
      case ANY -> 0;
      case TWO -> 2;
      case THREE -> 3;
      default -> 1;
    };
  }

  public Consistency forRead() {
    if (this == ANY || this == EACH_QUORUM) {
      throw invalid(this + " ConsistencyLevel is only supported for writes");
    }
    return this;
  }

  public Consistency forWrite() {
    if (isSerial()) {
      throw invalid("You must use conditional updates for serializable writes");
    }
    return this;
  }

  public Consistency forCounterWrite(Table table) {
    if (this == ANY) {
      throw invalid("Consistency level ANY is not yet supported for counter table " + table.name());
    }
    if (isSerial()) {
      throw invalid("Counter operations are inherently non-serializable");
    }
    return this;
  }

  public Consistency forCondition() {
    if (!isSerial()) {
      throw invalid(
          "Invalid consistency for conditional update. Must be one of SERIAL or LOCAL_SERIAL");
    }
    return this;
  }

  public Consistency forConditionalCommit() {
    if (isSerial()) {
      throw invalid(this + " is not supported as conditional update commit consistency");
    }
    return this;
  }
}
