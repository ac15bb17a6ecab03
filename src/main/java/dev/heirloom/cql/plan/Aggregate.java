package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The functions of all rows. They pass over nulls. */
public enum Aggregate {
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

  public static Optional<Aggregate> named(String function) {
    return Arrays.stream(values())
        .filter(aggregate -> aggregate.name().equalsIgnoreCase(function))
        .findAny();
  }

  DataType resultType(DataType argument) {
    boolean isNumber = argument instanceof ScalarType scalar && scalar.isNumber();
    if ((this == SUM || this == AVG) && !isNumber) {
      throw invalid(this + " needs numbers, not " + CqlTypes.nameOf(argument));
    }
    return this == COUNT ? ScalarType.LONG : argument;
  }

  Total start(DataType resultType) {
    return switch (this) {
      case COUNT -> new Count();
      case SUM, AVG -> new Sum((ScalarType) resultType, this == AVG);
      case MIN -> new Extreme(Operator.LT, resultType);
      case MAX -> new Extreme(Operator.GT, resultType);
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

  private static final class Extreme implements Total {
    private final Operator beats;
    private final DataType type;
    private @Nullable Bytes best;

    Extreme(Operator beats, DataType type) {
      this.beats = beats;
      this.type = type;
    }

    @Override
    public void add(@Nullable Bytes value) {
      if (value != null && (best == null ? type.accepts(value) : beats.holds(type, value, best))) {
        best = value;
      }
    }

    @Override
    public @Nullable Bytes result() {
      return best;
    }
  }
}
