package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The bind markers of one statement, which learn their names and types as it is planned. */
final class Variables {
  private final SortedMap<Integer, Result.Column> byIndex = new TreeMap<>();

  void declare(Term.Marker marker, String defaultName, DataType type) {
    String name = marker.name() == null ? defaultName : marker.name();
    byIndex.put(marker.index(), new Result.Column(name, type));
  }

  List<Result.Column> all() {
    return List.copyOf(byIndex.values());
  }

  /** Checks a client's values against the variables. */
  Scope bind(List<@Nullable Bytes> arguments) {
    if (arguments.size() != byIndex.size()) {
      throw invalid(
          "there were %d markers(?) in CQL but %d bound variables"
              .formatted(byIndex.size(), arguments.size()));
    }
    byIndex.forEach(
        (index, variable) -> {
          Bytes argument = arguments.get(index);
          try {
            if (argument != null) {
              variable.type().validate(argument);
            }
          } catch (InvalidValueException e) {
            throw invalid("Invalid value for " + variable.name() + ": " + e.getMessage());
          }
        });
    return new Scope(arguments, null, List.of());
  }
}
