package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.cql2.Cql2Select.Comparison;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the rows that a WHERE clause means: by their keys, in a range of keys or by an index. */
final class Cql2RowFinder {
  private final Cql2Call call;
  private final FamilyValidator family;
  private final Consistency level;
  private final Set<Bytes> keys = new LinkedHashSet<>();
  private final List<Filter> filters = new ArrayList<>();

  /** The bounds that leave their own key out. */
  private final Set<Bytes> excluded = new HashSet<>();

  private @Nullable Bytes startKey;
  private @Nullable Bytes finishKey;

  Cql2RowFinder(Cql2Call call, FamilyValidator family, Consistency level, List<Comparison> where) {
    this.call = call;
    this.family = family;
    this.level = level;
    where.forEach(this::add);
    check();
  }

  Table table() {
    return family.table();
  }

  Bytes nameOf(Operand column) {
    return call.bytesOf(column, table().comparator());
  }

  /**
   * As in Cassandra, every key that is named gives a row, whatever the limit and even if absent.
   */
  Cursor<Row> rows(Selection selection, int limit) {
    if (!keys.isEmpty() && filters.isEmpty()) {
      return call.store().readAll(table(), List.copyOf(keys), selection, level);
    }
    return call.store()
        .scan(table(), range(), filters, selection, level)
        .filter(row -> !excluded.contains(row.key()))
        .limit(limit);
  }

  boolean isByKey() {
    return !keys.isEmpty();
  }

  private void add(Comparison comparison) {
    Filter.Operator operator = comparison.operator();
    Operand value = comparison.values().get(0);
    if (operator == null) {
      Cql2Call.requireKeyName(comparison.name(), table());
      comparison.values().forEach(key -> keys.add(family.key(keyOf(key))));
    } else if (Cql2Call.namesKey(comparison.name(), table())) {
      restrictKey(operator, keyOf(value));
    } else {
      Bytes name = family.row().cellName(nameOf(comparison.name()));
      filters.add(family.filter(name, operator, call.bytesOf(value, table().validatorOf(name))));
    }
  }

  private void restrictKey(Filter.Operator operator, Bytes key) {
    switch (operator) {
      case EQ -> keys.add(family.key(key));
      case GT, GTE -> startKey = key;
      case LT, LTE -> finishKey = key;
    }
    if (keys.size() > 1) {
      throw invalid("You cannot use more than one KEY = in a SELECT");
    }
    if (!operator.accepts(0)) {
      excluded.add(key);
    }
  }

  private void check() {
    if (startKey == null && finishKey != null) {
      throw invalid("Key range clauses must include a start key (i.e. KEY > term)");
    }
    if (startKey != null && !keys.isEmpty()) {
      throw invalid("You cannot combine key range and by-key clauses in a SELECT");
    }
    if (finishKey != null && !filters.isEmpty()) {
      throw invalid("You cannot combine key range and by-column clauses in a SELECT");
    }
    if (!filters.isEmpty() && filters.stream().noneMatch(family::hasIndexFor)) {
      throw invalid("No indexed columns present in by-columns clause with \"equals\" operator");
    }
  }

  private KeyRange range() {
    Partitioner partitioner = call.store().ring().partitioner();
    if (!keys.isEmpty()) {
      return KeyRange.only(keys.iterator().next(), partitioner);
    }
    Position first =
        startKey == null || startKey.isEmpty()
            ? KeyRange.ALL.first()
            : Position.of(startKey, partitioner);
    Position last =
        finishKey == null || finishKey.isEmpty() ? null : Position.of(finishKey, partitioner);
    if (last != null && first.compareTo(last) > 0) {
      throw invalid("Start key must sort before (or equal to) finish key in your partitioner!");
    }
    return new KeyRange(first, last);
  }

  private Bytes keyOf(Operand operand) {
    return call.bytesOf(operand, table().keyType());
  }
}
