package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Arguments;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A term whose type has been checked. */
@FunctionalInterface
interface Value {
  /** Bytes that are valid for the type, or null. It refuses a value that is not {@link #isSet}. */
  @Nullable Bytes in(Scope scope);

  /** False for a bind marker that the client left unset. Only some clauses allow that. */
  default boolean isSet(Scope scope) {
    return true;
  }

  /** The value of each in turn. */
  static List<@Nullable Bytes> evaluate(List<Value> values, Scope scope) {
    List<@Nullable Bytes> results = new ArrayList<>(values.size());
    for (Value value : values) {
      results.add(value.in(scope));
    }
    return results;
  }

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

  /** One of the values that the client sent, as a bind marker's or as a column of a JSON row. */
  record Given(Function<Scope, Arguments> source, int position, String receiver, DataType type)
      implements Value {
    @Override
    public boolean isSet(Scope scope) {
      return !source.apply(scope).isUnset(position);
    }

    @Override
    public @Nullable Bytes in(Scope scope) {
      if (!isSet(scope)) {
        throw invalid("Invalid unset value for column " + receiver);
      }
      Bytes value = source.apply(scope).values().get(position);
      return value != null
              && type.unreversed() instanceof CollectionType collection
              && collection.kind() != CollectionType.Kind.LIST
          ? collection.sortAndEncode(collection.decode(value))
          : value;
    }
  }
}
