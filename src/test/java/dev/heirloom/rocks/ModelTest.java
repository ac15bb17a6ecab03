package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Values;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plays seeded scripts on the store and on {@link ModelRow}s, with folds, sweeps, kills and
 * restarts.
 */
class ModelTest {
  private static final List<Bytes> KEYS =
      Stream.of("00", "0000", "61", "ff").map(Bytes::ofHex).toList();

  private Random random;
  private TestStore actual;
  private Table table;
  private List<Bytes> names;
  private Map<Bytes, ModelRow> rows;
  private int step;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 24));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agreesWithAPlainModel(long seed, @TempDir Path directory) throws IOException {
    random = new Random(new SplittableRandom(seed).nextLong());
    Values values = new Values(random);
    DataType comparator = values.anyType();
    Partitioner partitioner = Partitioner.values()[(int) (seed % 3)];
    names = some(80, 80, () -> values.of(comparator));
    rows = new TreeMap<>(Comparator.comparing(key -> Position.of(key, partitioner)));
    KEYS.forEach(key -> rows.put(key, new ModelRow(comparator)));
    RocksSettings settings =
        RocksSettings.DEFAULTS.withPartitioner(partitioner).withSync(RocksSettings.Sync.PERIODIC);

    try (TestStore store =
        new TestStore(
            directory,
            settings,
            seed % 4 == 0 ? Portions.USUAL : TestStore.TINY,
            database -> database,
            log -> log)) {
      actual = store;
      ColumnSpec column = new ColumnSpec(names.get(0), ColumnSpec.Role.REGULAR, ScalarType.BYTES);
      table =
          store.create(
              Table.dense(TestStore.KEYSPACE, "t", comparator, ScalarType.BYTES)
                  .withColumns(List.of(column)));
      for (step = 0; step < 400; step++) {
        write();
        disturb();
        compareReads();
      }
      assertThat(store.problems()).isEmpty();
    }
  }

  private void write() {
    Bytes key = pick(KEYS);
    List<Change> changes = some(1, step % 10 == 0 ? 40 : 2, this::change);
    actual.write(table, key, changes);
    changes.forEach(change -> rows.get(key).apply(change, actual.now()));
  }

  /**
   * Expiring cells have odd timestamps that no others use, since a tie with one depends on time.
   */
  private Change change() {
    long timestamp = 2L * (step / 4 - random.nextInt(random.nextInt(10) == 0 ? 60 : 3));
    int choice = random.nextInt(step % 20 == 0 ? 170 : 0, 200);
    if (choice < 20) {
      return new Change.Put(pick(names), value(), 2L * step + 1, 1 + random.nextInt(200));
    }
    if (choice < 180) {
      return new Change.Put(
          random.nextInt(8) == 0 ? names.get(0) : pick(names), value(), timestamp, 0);
    }
    return choice < 196
        ? new Change.Delete(pick(names), timestamp)
        : new Change.DeleteSlice(slice(), random.nextBoolean(), random.nextBoolean(), timestamp);
  }

  /** Large enough that a row has many runs. */
  private Bytes value() {
    int length = pick(List.of(0, 1, 300, 300, 300, 900, 5_000, 5_000, 70_000));
    return Bytes.ofHex(pick(List.of("7f", "80")).repeat(length));
  }

  private void disturb() throws IOException {
    switch (random.nextInt(120)) {
      case 0 -> actual.restart();
      case 1 -> actual.flush();
      case 2, 3, 4 -> actual.advance(30);
      case 5, 6, 7 -> actual.tidy();
      case 9 -> actual.kill();
      case 10, 11, 12, 13, 14, 15, 16, 17, 18, 19 -> actual.fold();
      case 20, 21, 22 -> actual.store.journal().flush();
      case 8 -> {
        Index index = new Index("i", names.get(0), Index.Target.VALUES, Map.of());
        table =
            actual.alter(table.withIndexes(table.indexes().isEmpty() ? List.of(index) : List.of()));
      }
      default -> {}
    }
  }

  private void compareReads() {
    List<Slice> slices =
        some(1, 3, () -> random.nextInt(3) == 0 ? Slice.only(pick(names)) : slice());
    Selection selection =
        Selection.union(slices, table.comparator())
            .withReversed(random.nextBoolean())
            .withLimit(pick(List.of(1, 3, 20, Selection.NO_LIMIT)));
    Bytes key = pick(KEYS);
    assertThat(actual.read(table, key, selection))
        .isEqualTo(rows.get(key).read(slices, selection, actual.now()));

    if (step % 5 == 0) {
      List<Filter> filters =
          some(0, 1, () -> new Filter(names.get(0), Filter.Operator.EQ, value()));
      List<List<Cell>> expected =
          rows.values().stream()
              .filter(row -> filters.stream().allMatch(filter -> passes(row, filter)))
              .map(row -> row.read(slices, selection, actual.now()))
              .filter(cells -> !cells.isEmpty())
              .toList();
      List<List<Cell>> scanned =
          actual
              .store
              .scan(table, KeyRange.ALL, filters, selection, Consistency.ONE)
              .map(row -> inPortions(row.cells()))
              .filter(cells -> !cells.isEmpty())
              .toList();
      assertThat(scanned).isEqualTo(expected);
    }
  }

  /** Takes cells as the server's answers do, and by turns one at a time. */
  private List<Cell> inPortions(Cursor<Cell> cursor) {
    List<Cell> cells = new ArrayList<>();
    while (true) {
      int before = cells.size();
      int portion = random.nextInt(20);
      assertThat(cursor.feed(cells::add, portion))
          .isEqualTo(cells.size() - before)
          .isLessThanOrEqualTo(portion);
      Cell next = cursor.next();
      if (next == null) {
        return cells;
      }
      cells.add(next);
    }
  }

  private boolean passes(ModelRow row, Filter filter) {
    return row.read(List.of(Slice.only(filter.name())), Selection.ALL, actual.now()).stream()
        .anyMatch(cell -> cell.value().equals(filter.value()));
  }

  private Slice slice() {
    List<Bytes> bounds = some(2, 2, () -> pick(names)).stream().sorted(table.comparator()).toList();
    return new Slice(
        random.nextInt(4) == 0 ? null : bounds.get(0),
        random.nextInt(4) == 0 ? null : bounds.get(1));
  }

  private <T> List<T> some(int fewest, int most, Supplier<T> item) {
    return Stream.generate(item).limit(random.nextInt(fewest, most + 1)).toList();
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
