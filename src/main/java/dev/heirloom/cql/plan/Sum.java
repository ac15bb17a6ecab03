package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ScalarType;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import org.jspecify.annotations.Nullable;

/** A sum or an average, in the type of its numbers. Cassandra lets one overflow; this refuses. */
final class Sum implements Aggregate.Total {

  /** An exact sum of 1e+999999999 and 1 would have a billion digits. */
  private static final MathContext PRECISION = new MathContext(10_000, RoundingMode.HALF_EVEN);

  private final ScalarType type;
  private final boolean average;
  private BigDecimal finite = BigDecimal.ZERO;
  private double notFinite;
  private long count;

  Sum(ScalarType type, boolean average) {
    this.type = type;
    this.average = average;
  }

  @Override
  public void add(@Nullable Bytes value) {
    if (value == null || value.isEmpty() || !type.accepts(value)) {
      return;
    }
    count++;
    Number number = NumberValues.decode(type, value);
    if (!isFloating()) {
      finite =
          finite.add(NumberValues.toDecimal(number), isWhole() ? MathContext.UNLIMITED : PRECISION);
    } else if (Double.isFinite(number.doubleValue())) {
      finite = finite.add(new BigDecimal(number.doubleValue()));
    } else {
      notFinite += number.doubleValue();
    }
  }

  @Override
  public Bytes result() {
    if (notFinite != 0) {
      return NumberValues.encode(type, notFinite);
    }
    BigDecimal total = total();
    Bytes result = NumberValues.encode(type, total);
    if (isWhole() && !NumberValues.decode(type, result).equals(total.toBigInteger())) {
      throw invalid("The sum %.80s does not fit %s".formatted(total, CqlTypes.nameOf(type)));
    }
    return result;
  }

  private BigDecimal total() {
    if (!average || count == 0) {
      return finite;
    }
    BigDecimal divisor = BigDecimal.valueOf(count);
    if (isFloating()) {
      return finite.divide(divisor, MathContext.DECIMAL128);
    }
    return finite.divide(divisor, isWhole() ? RoundingMode.DOWN : RoundingMode.HALF_EVEN);
  }

  private boolean isWhole() {
    return type.category() == ScalarType.Category.WHOLE_NUMBER;
  }

  private boolean isFloating() {
    return type == ScalarType.FLOAT || type == ScalarType.DOUBLE;
  }
}
