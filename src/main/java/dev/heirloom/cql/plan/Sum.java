package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A sum or an average, in the type of its numbers. Cassandra lets one overflow; this refuses. */
final class Sum implements Aggregate.Total {
  private static final Set<DataType> INTEGERS =
      Set.of(
          ScalarType.BYTE,
          ScalarType.SHORT,
          ScalarType.INT32,
          ScalarType.LONG,
          ScalarType.COUNTER,
          ScalarType.INTEGER);

  /** An exact sum of 1e+999999999 and 1 would have a billion digits. */
  private static final MathContext PRECISION = new MathContext(10_000, RoundingMode.HALF_EVEN);

  private final ScalarType type;
  private final boolean average;
  private BigDecimal finite = BigDecimal.ZERO;
  private double notFinite;
  private long count;

  Sum(ScalarType type, boolean average) {
    this.type = type == ScalarType.COUNTER ? ScalarType.LONG : type;
    this.average = average;
  }

  static boolean accepts(DataType type) {
    return INTEGERS.contains(type) || type == ScalarType.DECIMAL || isFloating(type);
  }

  @Override
  public void add(@Nullable Bytes value) {
    if (value == null || value.isEmpty() || !type.accepts(value)) {
      return;
    }
    count++;
    if (!isFloating(type)) {
      finite = finite.add(new BigDecimal(type.format(value)), PRECISION);
      return;
    }
    double real =
        type == ScalarType.FLOAT ? value.toBuffer().getFloat() : value.toBuffer().getDouble();
    if (Double.isFinite(real)) {
      finite = finite.add(new BigDecimal(real));
    } else {
      notFinite += real;
    }
  }

  @Override
  public Bytes result() {
    String text = notFinite == 0 ? total().toString() : Double.toString(notFinite);
    try {
      return type.parse(text);
    } catch (InvalidValueException e) {
      throw invalid("The sum %.80s does not fit %s".formatted(text, CqlTypes.nameOf(type)));
    }
  }

  private BigDecimal total() {
    if (!average || count == 0) {
      return finite;
    }
    BigDecimal divisor = BigDecimal.valueOf(count);
    if (isFloating(type)) {
      return finite.divide(divisor, MathContext.DECIMAL128);
    }
    return finite.divide(
        divisor, INTEGERS.contains(type) ? RoundingMode.DOWN : RoundingMode.HALF_EVEN);
  }

  private static boolean isFloating(DataType type) {
    return type == ScalarType.FLOAT || type == ScalarType.DOUBLE;
  }
}
