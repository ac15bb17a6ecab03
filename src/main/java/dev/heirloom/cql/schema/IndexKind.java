package dev.heirloom.cql.schema;

import dev.heirloom.model.Index;
import dev.heirloom.type.CollectionType;
import java.util.Map;
import java.util.Optional;

/** What an index can answer. The stored {@link Index} says it by its target and its options. */
public enum IndexKind {
  /** {@code column = ?} */
  WHOLE_VALUE(Map.of()),
  /** {@code collection CONTAINS ?} */
  ELEMENTS(Map.of("index_values", "")),
  /** {@code map CONTAINS KEY ?} */
  MAP_KEYS(Map.of("index_keys", "")),
  /** {@code map[?] = ?}, by looking up the key and checking the value. */
  MAP_ENTRIES(Map.of("index_keys_and_values", ""));

  @SuppressWarnings("ImmutableEnumChecker")
  private final Map<String, String> options;

  IndexKind(Map<String, String> options) {
    this.options = options;
  }

  /** A new index of this kind, with the options that Cassandra 2.2 would show. */
  public Index define(String name, Column column) {
    boolean inCellName =
        this != WHOLE_VALUE && (this != ELEMENTS || column.is(CollectionType.Kind.SET));
    return new Index(
        name, column.id(), inCellName ? Index.Target.KEYS : Index.Target.VALUES, options);
  }

  /** The table's index of this kind on a column. */
  public Optional<Index> find(CqlTable table, Column column) {
    return table.stored().indexes().stream()
        .filter(index -> index.column().equals(column.id()) && !table.cellNames().isDense())
        .filter(
            index -> column.isMultiCell() ? index.options().equals(options) : this == WHOLE_VALUE)
        .findFirst();
  }
}
