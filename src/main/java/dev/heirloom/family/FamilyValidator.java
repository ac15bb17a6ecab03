package dev.heirloom.family;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The table that a call names, and the checks of its keys and values, in Cassandra's words. */
public record FamilyValidator(Table table) {
  private static final int LONGEST_INDEXED_VALUE = 0xffff;

  public static FamilyValidator named(String keyspaceName, String name, Schema schema) {
    Keyspace keyspace = schema.findKeyspace(keyspaceName).orElse(null);
    if (keyspace == null) {
      throw invalid("Keyspace " + keyspaceName + " does not exist");
    }
    Table table = keyspace.tables().get(name);
    if (table == null) {
      throw invalid(name.isEmpty() ? "non-empty table is required" : "unconfigured table " + name);
    }
    return new FamilyValidator(table);
  }

  public boolean isSuper() {
    return table.layout() == Layout.SUPER;
  }

  /** Refuses the call unless the table holds counters, or unless it holds none. */
  public FamilyValidator requireCounters(boolean wanted) {
    if (table.isCounter() != wanted) {
      throw invalid(
          "invalid operation for %scommutative table %s"
              .formatted(wanted ? "non " : "", table.name()));
    }
    return this;
  }

  public Bytes key(@Nullable Bytes sent) {
    Bytes key = Cell.checkKey(requireNonNullElse(sent, Bytes.EMPTY));
    table.keyType().validate(key);
    return key;
  }

  /** A row itself, as the parent of its columns or super columns. */
  public ColumnScope row() {
    return new ColumnScope(table, null);
  }

  public ColumnScope parent(@Nullable Bytes superColumn) {
    if (superColumn != null && !isSuper()) {
      throw invalid("table alone is required for standard CF " + table.name());
    }
    return row().within(superColumn);
  }

  /** The parent of a column that is written, which in a super family is never the row. */
  public ColumnScope parentOfColumn(@Nullable Bytes superColumn) {
    if (superColumn == null && isSuper()) {
      throw invalid("missing mandatory super column name for super CF " + table.name());
    }
    return parent(superColumn);
  }

  /** The parent of a column that a path or a mutation names. */
  public ColumnScope parentOnPath(@Nullable Bytes superColumn) {
    if (isSuper() != (superColumn != null)) {
      throw invalid(
          isSuper()
              ? "supercolumn parameter is not optional for super CF " + table.name()
              : "supercolumn parameter is invalid for standard CF " + table.name());
    }
    return row().within(superColumn);
  }

  /** Checks a column that is to be written, and gives it the table's TTL if it has none. */
  public Change.Put put(
      ColumnScope parent,
      Bytes column,
      @Nullable Bytes value,
      @Nullable Long timestamp,
      @Nullable Integer givenTtl) {
    int ttl = givenTtl == null ? table.options().defaultTtl() : checkedTtl(givenTtl);
    Bytes name = parent.cellName(column);
    if (value == null) {
      throw invalid("Column value is required");
    }
    if (timestamp == null) {
      throw invalid("Column timestamp is required");
    }
    try {
      table.validatorOf(name).validate(value);
    } catch (InvalidValueException e) {
      String shown = parent.nameType().format(column);
      throw invalid(
          "(%s) [%s][%s][%s] failed validation"
              .formatted(e.getMessage(), table.keyspace(), table.name(), shown));
    }
    if (value.length() > LONGEST_INDEXED_VALUE) {
      refuseIfIndexed(name, value);
    }
    return new Change.Put(name, value, timestamp, ttl);
  }

  public Filter filter(Bytes name, Filter.Operator operator, Bytes value) {
    if (isSuper()) {
      throw invalid("super columns are not supported for indexing");
    }

    if (value.length() > LONGEST_INDEXED_VALUE) {
      throw invalid("Index expression values may not be larger than 64K");
    }
    String checking = "name";
    try {
      table.comparator().validate(name);
      checking = "value";
      table.validatorOf(name).validate(value);
    } catch (InvalidValueException e) {
      throw invalid(
          "[%s]=[%s] failed %s validation (%s)"
              .formatted(name.toHex(), value.toHex(), checking, e.getMessage()));
    }
    return new Filter(row().cellName(name), operator, value);
  }

  /** Whether an index can find the rows that pass a filter. */
  public boolean hasIndexFor(Filter filter) {
    return filter.operator() == Filter.Operator.EQ && indexOf(filter.name()).isPresent();
  }

  /** The index of the values under a cell name. */
  private Optional<Index> indexOf(Bytes cellName) {
    Bytes column = table.columnOf(cellName).map(ColumnSpec::name).orElse(null);
    return table.indexes().stream()
        .filter(index -> index.target() == Index.Target.VALUES && index.column().equals(column))
        .findAny();
  }

  private void refuseIfIndexed(Bytes name, Bytes value) {
    Optional<Index> index = indexOf(name);
    if (index.isPresent()) {
      throw invalid(
          "Can't index column value of size %d for index %s in CF %s of KS %s"
              .formatted(
                  value.length(),
                  table.name() + "." + index.get().name(),
                  table.name(),
                  table.keyspace()));
    }
  }

  private static int checkedTtl(int ttl) {
    if (ttl <= 0) {
      throw invalid("ttl must be positive");
    }
    return Cell.checkTtl(ttl);
  }
}
