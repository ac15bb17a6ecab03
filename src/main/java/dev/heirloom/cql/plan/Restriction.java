package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.IndexKind;
import dev.heirloom.model.Index;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One checked relation on columns.
 *
 * @param columns one, or the clustering columns of a tuple
 * @param mapKey the key in {@code map[key] = value}
 * @param operands yields a value for each column: once, or once for each choice after IN
 */
record Restriction(
    List<Column> columns,
    Operator operator,
    @Nullable Value mapKey,
    Function<Scope, List<List<Bytes>>> operands) {

  /** The first column, which is the only one outside tuples. */
  Column column() {
    return columns.get(0);
  }

  /** Whether it lists the values that its columns may have, by = or IN. */
  boolean isListing() {
    return !operator.isRange() && !isOnElements();
  }

  /** Whether it looks inside a collection. */
  boolean isOnElements() {
    return mapKey != null || operator.isContains();
  }

  /** The operand of any operator but IN. */
  List<Bytes> operand(Scope scope) {
    return operands.apply(scope).get(0);
  }

  /** A way to find the rows that may satisfy a restriction. */
  record IndexUse(Index index, Column column, Function<Scope, Bytes> term) {}

  /** An index that serves this restriction, if the table has one. Ranges and IN use none. */
  Optional<IndexUse> indexIn(CqlTable table) {
    if (operator.isRange() || operator == Operator.IN) {
      return Optional.empty();
    }
    for (Column column : columns) {
      Optional<Index> index = indexKind().find(table, column);
      if (index.isPresent()) {
        return Optional.of(new IndexUse(index.get(), column, scope -> indexTerm(column, scope)));
      }
    }
    return Optional.empty();
  }

  /** The restriction as a test of rows. A null satisfies none. */
  Predicate<CqlRow> filter(Scope scope) {
    if (operator == Operator.IN || (operator.isRange() && columns.size() > 1)) {
      throw invalid(
          "%s cannot be used for filtering. Restrict each clustering column before %s"
              .formatted(
                  operator == Operator.IN ? "IN" : "Multi-column slice restrictions", column()));
    }
    List<Bytes> operand = operand(scope);
    if (isOnElements()) {
      return elementFilter(operand.get(0), scope);
    }
    return row -> {
      for (int i = 0; i < columns.size(); i++) {
        Column column = columns.get(i);
        if (!operator.holds(column.type(), row.value(column), operand.get(i))) {
          return false;
        }
      }
      return true;
    };
  }

  private Predicate<CqlRow> elementFilter(Bytes operand, Scope scope) {
    CollectionType type = column().collection().orElseThrow();
    if (mapKey != null) {
      Bytes key = indexTerm(column(), scope);
      return row -> operator.holds(type.itemType(1), row.entry(column(), key), operand);
    }
    int arity = type.kind().arity();
    int first = operator == Operator.CONTAINS_KEY ? 0 : arity - 1;
    return row -> {
      List<Bytes> items = row.items(column());
      for (int i = first; i < items.size(); i += arity) {
        if (operator.holds(type.itemType(i), items.get(i), operand)) {
          return true;
        }
      }
      return false;
    };
  }

  private IndexKind indexKind() {
    return switch (operator) {
      case CONTAINS -> IndexKind.ELEMENTS;
      case CONTAINS_KEY -> IndexKind.MAP_KEYS;
      default -> mapKey == null ? IndexKind.WHOLE_VALUE : IndexKind.MAP_ENTRIES;
    };
  }

  private Bytes indexTerm(Column column, Scope scope) {
    return mapKey == null
        ? operand(scope).get(columns.indexOf(column))
        : mapKey.required(scope, "a key of " + column);
  }
}
