package dev.heirloom.cql.read;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.statement.Operator;
import dev.heirloom.cql.where.Comparisons;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The functions of all rows. They pass over nulls. */
enum Aggregate {
  /** What a plain selector becomes beside an aggregate: its value in the first row. */
  FIRST,
  COUNT,
  MIN,
  MAX,
  SUM,
  AVG;

  /** A result so far. */
  interface Total {
    void add(@Nullable Bytes value);

    @Nullable Bytes result();
  }

  /** The aggregate of this name, or {@link #FIRST} for any other function. */
  static Aggregate named(String function) {
    return Arrays.stream(values())
        .filter(aggregate -> aggregate.name().equalsIgnoreCase(function))
        .findAny()
        .orElse(FIRST);
  }

  DataType resultType(DataType argument) {
    if ((this == SUM || this == AVG) && !Sum.accepts(argument)) {
      throw invalid(this + " needs numbers, not " + CqlTypes.nameOf(argument));
    }
    return this == COUNT ? ScalarType.LONG : argument;
  }

  Total start(DataType resultType) {
    return switch (this) {
      case COUNT -> new Count();
      case SUM, AVG -> new Sum((ScalarType) resultType, this == AVG);
      case FIRST, MIN, MAX -> new Pick(this, resultType);
    };
  }

  private static final class Count implements Total {
    private long count;

    @Override
    public void add(@Nullable Bytes value) {
      count += value == null ? 0 : 1;
    }

    @Override
    public Bytes result() {
      return Bytes.ofLong(count);
    }
  }

  private static final class Pick implements Total {
    private final Aggregate which;
    private final DataType type;
    private @Nullable Bytes picked;
    private boolean started;

    Pick(Aggregate which, DataType type) {
      this.which = which;
      this.type = type;
    }

    @Override
    public void add(@Nullable Bytes value) {
      if (which == FIRST ? !started : value != null && isBetter(value)) {
        picked = value;
      }
      started = true;
    }

    private boolean isBetter(Bytes value) {
      Operator better = which == MAX ? Operator.GT : Operator.LT;
      return picked == null ? type.accepts(value) : Comparisons.holds(type, value, better, picked);
    }

    @Override
    public @Nullable Bytes result() {
      return picked;
    }
  }
}
