package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.TermCompiler.Typed;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ScalarType;
import java.math.BigDecimal;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** The conversions of CAST: between numbers, between times, and from most scalars to text. */
final class Casts {
  /** Making a whole number of 1e999999999 would take a billion digits. */
  private static final int LARGEST_SCALE = 10_000;

  private Casts() {}

  static Typed apply(Typed argument, Term.Cast cast) {
    if (argument.type().equals(cast.type())) {
      return argument;
    }
    if (argument.type() instanceof ScalarType from && cast.type() instanceof ScalarType to) {
      Optional<UnaryOperator<Bytes>> conversion = conversion(from, to);
      if (conversion.isPresent()) {
        boolean keepsEmpty = from == ScalarType.ASCII;
        return argument.then(
            to, value -> value.isEmpty() && !keepsEmpty ? null : conversion.get().apply(value));
      }
    }
    throw invalid(
        "%.80s cannot be cast to %s".formatted(cast.term(), CqlTypes.nameOf(cast.type())));
  }

  private static Optional<UnaryOperator<Bytes>> conversion(ScalarType from, ScalarType to) {
    if (from.isNumber() && to.isNumber() && to != ScalarType.COUNTER) {
      return Optional.of(value -> number(NumberValues.decode(from, value), to));
    }
    if (to == ScalarType.UTF8 || to == ScalarType.ASCII) {
      boolean hasText =
          from != ScalarType.BYTES && from != ScalarType.UTF8 && from != ScalarType.DURATION;
      return hasText ? Optional.of(value -> Bytes.ofUtf8(text(from, value))) : Optional.empty();
    }
    return Functions.timeConversion(from, to);
  }

  private static Bytes number(Number number, ScalarType to) {
    boolean isExact = to == ScalarType.DECIMAL || to == ScalarType.INTEGER;
    boolean isReal = number instanceof Float || number instanceof Double;
    if ((isExact && isReal && !Double.isFinite(number.doubleValue()))
        || (to.category() == ScalarType.Category.WHOLE_NUMBER
            && number instanceof BigDecimal decimal
            && Math.abs((long) decimal.scale()) > LARGEST_SCALE)) {
      throw invalid("%.80s cannot be cast to %s".formatted(number, CqlTypes.nameOf(to)));
    }
    return NumberValues.encode(to, number);
  }

  private static String text(ScalarType type, Bytes value) {
    return switch (type) {
      case TIMESTAMP, DATE -> JsonValues.utc(value, 'T');
      case COUNTER -> ScalarType.LONG.format(value);
      default -> type.format(value);
    };
  }
}
