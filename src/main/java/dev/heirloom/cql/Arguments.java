package dev.heirloom.cql;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * A client's values for a statement's bind markers. They have not been checked.
 *
 * @param unset the positions of the values that leave their columns as they are. These are null
 *     among the values.
 * @param names one for each value, or none if the values are in the order of the markers
 */
public record Arguments(List<@Nullable Bytes> values, Set<Integer> unset, List<String> names) {
  public static final Arguments NONE = of(List.of());

  /** Markers may share a name, and so multiply a value that was sent once. */
  private static final int MOST_REPEATED_MEBIBYTES = 64;

  /** Values in the order of the markers, all of them set. */
  public static Arguments of(List<@Nullable Bytes> values) {
    return new Arguments(values, Set.of(), List.of());
  }

  public boolean isUnset(int position) {
    return !unset.isEmpty() && unset.contains(position);
  }

  /** One value for each variable, without names. It refuses values that do not match them. */
  public Arguments inOrderOf(List<Result.Column> variables) {
    if (!names.isEmpty()) {
      return byName(variables);
    }
    if (values.size() != variables.size()) {
      throw invalid(
          "Invalid amount of bind variables: there were %d markers(?) in CQL but %d bound variables"
              .formatted(variables.size(), values.size()));
    }
    return this;
  }

  /** Like {@link #inOrderOf}, and converts each value that is not null, given its type. */
  public Arguments map(List<Result.Column> variables, BiFunction<DataType, Bytes, Bytes> convert) {
    Arguments ordered = inOrderOf(variables);
    List<@Nullable Bytes> converted = new ArrayList<>(variables.size());
    for (Result.Column variable : variables) {
      Bytes value = ordered.values.get(converted.size());
      try {
        converted.add(value == null ? null : convert.apply(variable.type(), value));
      } catch (InvalidValueException e) {
        throw invalid("Invalid value for " + variable.name() + ": " + e.getMessage());
      }
    }
    return new Arguments(converted, ordered.unset, List.of());
  }

  private Arguments byName(List<Result.Column> variables) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.putIfAbsent(names.get(i), i);
    }
    List<@Nullable Bytes> ordered = new ArrayList<>();
    Set<Integer> orderedUnset = new HashSet<>();
    for (Result.Column variable : variables) {
      Integer position = positions.get(variable.name());
      if (position == null) {
        throw invalid("Invalid amount of bind variables: no value is named " + variable.name());
      }
      if (isUnset(position)) {
        orderedUnset.add(ordered.size());
      }
      ordered.add(values.get(position));
    }
    if (sizeOf(ordered) - sizeOf(values) > MOST_REPEATED_MEBIBYTES << 20) {
      throw invalid(
          "Markers of one name may repeat at most " + MOST_REPEATED_MEBIBYTES + " MiB of values");
    }
    return new Arguments(ordered, orderedUnset, List.of());
  }

  private static long sizeOf(List<@Nullable Bytes> values) {
    return values.stream().mapToLong(value -> value == null ? 0 : value.length()).sum();
  }
}
