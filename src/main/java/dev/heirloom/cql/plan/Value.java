package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** A term whose type has been checked. */
@FunctionalInterface
interface Value {
  /** Bytes that are valid for the type, or null. */
  @Nullable Bytes in(Scope scope);

  /** Like {@link #in}, but refuses null as the value of {@code what}. */
  default Bytes required(Scope scope, String what) {
    Bytes value = in(scope);
    if (value == null) {
      throw invalid("Invalid null value for " + what);
    }
    return value;
  }

  /** Like {@link #required}, for a number, which may not be empty either. */
  default long number(Scope scope, String what) {
    Bytes value = required(scope, what);
    if (value.isEmpty()) {
      throw invalid("Invalid empty value for " + what);
    }
    return value.length() == Integer.BYTES ? value.getInt(0) : value.getLong(0);
  }
}
