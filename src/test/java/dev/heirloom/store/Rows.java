package dev.heirloom.store;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.model.Consistency.SERIAL;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.stream.Stream;

/** One table of a store, with keys, names and values written as text. */
public record Rows(Store store, Table table) {
  public static final Condition NO_ROW = new Condition(Selection.ALL.withLimit(1), List.of());

  public Bytes key(String text) {
    return table.keyType().parse(text);
  }

  public Bytes name(String text) {
    return table.comparator().parse(text);
  }

  /** An empty bound is open. */
  public Slice slice(String first, String last) {
    return new Slice(first.isEmpty() ? null : name(first), last.isEmpty() ? null : name(last));
  }

  public Selection names(String... names) {
    return Selection.names(Stream.of(names).map(this::name).toList(), table.comparator());
  }

  public Change.Put put(String name, String value, long timestamp) {
    return put(name, value, timestamp, 0);
  }

  public Change.Put put(String name, String value, long timestamp, int ttl) {
    return new Change.Put(name(name), value(name, value), timestamp, ttl);
  }

  public Change delete(String name, long timestamp) {
    return new Change.Delete(name(name), timestamp);
  }

  public Change add(String name, long delta) {
    return new Change.Increment(name(name), delta);
  }

  public Filter filter(String name, Filter.Operator operator, String value) {
    return new Filter(name(name), operator, value(name, value));
  }

  public RowMutation mutation(String key, Change... changes) {
    return new RowMutation(table, key(key), List.of(changes));
  }

  public void write(String key, Change... changes) {
    store.write(List.of(mutation(key, changes)), Store.Atomicity.EACH_ROW, ONE);
  }

  /** That these cells, each {@code name=value} and in order, are there. */
  public Condition expecting(String... cells) {
    List<String[]> pairs = Stream.of(cells).map(cell -> cell.split("=", 2)).toList();
    return new Condition(
        names(pairs.stream().map(pair -> pair[0]).toArray(String[]::new)),
        pairs.stream()
            .map(pair -> new Condition.Expected(name(pair[0]), value(pair[0], pair[1])))
            .toList());
  }

  public Store.CasResult cas(String key, Condition condition, Change... changes) {
    return store.compareAndSet(condition, mutation(key, changes), SERIAL, ONE);
  }

  public List<Cell> cells(String key, Selection selection) {
    return store.read(table, key(key), selection, ONE).toList();
  }

  /** Each cell as {@code name=value}. */
  public List<String> read(String key, Selection selection) {
    return show(cells(key, selection));
  }

  public List<String> read(String key) {
    return read(key, Selection.ALL);
  }

  /** The keys of the rows that have cells and pass the filters. */
  public List<String> keys(KeyRange range, Filter... filters) {
    return store
        .scan(table, range, List.of(filters), Selection.ALL.withLimit(1), ONE)
        .filter(row -> row.cells().next() != null)
        .map(row -> table.keyType().format(row.key()))
        .toList();
  }

  public List<String> show(List<Cell> cells) {
    return cells.stream()
        .map(cell -> table.comparator().format(cell.name()) + "=" + valueOf(cell))
        .toList();
  }

  private Bytes value(String name, String text) {
    return table.validatorOf(name(name)).parse(text);
  }

  private String valueOf(Cell cell) {
    return table.isCounter()
        ? Long.toString(cell.value().getLong(0))
        : table.validatorOf(cell.name()).format(cell.value());
  }
}
