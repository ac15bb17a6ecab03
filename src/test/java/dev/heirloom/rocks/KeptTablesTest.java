package dev.heirloom.rocks;

import static dev.heirloom.rocks.TestStore.KEYSPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeptTablesTest {
  private static final Duration KEEP = Duration.ofSeconds(60);
  private static final Bytes NAME = Bytes.ofUtf8("state");
  private static final Bytes OLD = Bytes.ofUtf8("old");
  private static final Bytes NEW = Bytes.ofUtf8("new");
  private static final Filter IS_OLD = new Filter(NAME, Filter.Operator.EQ, OLD);

  private TestStore test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    RocksSettings settings = RocksSettings.DEFAULTS.withSync(RocksSettings.Sync.PERIODIC);
    test = new TestStore(directory, settings.withKeepFor(KEEP), same -> same);
    table =
        test.create(
            Table.dense(KEYSPACE, "t", ScalarType.UTF8, ScalarType.BYTES)
                .withColumns(
                    List.of(new ColumnSpec(NAME, ColumnSpec.Role.REGULAR, ScalarType.UTF8)))
                .withIndexes(List.of(new Index("i", NAME, Index.Target.VALUES, Map.of()))));
    IntStream.range(0, 3).forEach(row -> put(row, new Change.Put(NAME, OLD, 1, 1_000)));
  }

  @AfterEach
  void close() {
    assertThat(test.problems()).isEmpty();
    test.close();
  }

  @Test
  void undoingATruncateKeepsWhatWasWrittenSince() throws IOException {
    List<Cell> before = cellsOf(0);
    test.store.truncate(table);
    assertThat(test.rowKeys(table)).isEmpty();
    put(1, new Change.Put(NAME, NEW, 2, 0));
    put(2, new Change.Delete(NAME, 2));
    test.advance(5);
    test.restart();
    assertThat(test.store.kept().describe()).containsPattern("truncated .* k\\.t");

    bringBack("k.t", null);

    assertThat(cellsOf(0)).isEqualTo(before);
    assertThat(cellsOf(1)).containsExactly(new Cell(NAME, NEW, 2));
    assertThat(cellsOf(2)).isEmpty();
    assertThat(test.rowKeys(table, IS_OLD)).containsExactly(Bytes.ofInt(0));
    assertThat(test.store.kept().describe()).contains("Nothing is kept");
  }

  @Test
  void aDroppedKeyspaceComesBackWithItsTypesAndIndexes() throws IOException {
    UserType type = new UserType(KEYSPACE, "point", List.of("x"), List.of(ScalarType.LONG), true);
    test.store.catalog().change(schema -> schema.createType(type));
    test.restart();
    test.store.catalog().change(schema -> schema.dropKeyspace(KEYSPACE));
    test.restart();

    bringBack("k.t", null);

    test.restart();
    Table back = test.store.catalog().schema().table(KEYSPACE, "t");
    assertThat(test.store.catalog().schema().keyspace(KEYSPACE).types()).containsValue(type);
    assertThat(back.indexes()).isEqualTo(table.indexes());
    assertThat(test.rowKeys(back, IS_OLD)).hasSize(3);
    assertThat(test.store.kept().describe()).contains("Nothing is kept");
  }

  @Test
  void aTableThatWasRedefinedNeedsAnotherName() {
    test.store.catalog().change(schema -> schema.dropTable(KEYSPACE, "t"));
    Table other = test.create(Table.dense(KEYSPACE, "t", ScalarType.LONG, ScalarType.BYTES));

    assertThatThrownBy(() -> bringBack("k.t", null)).hasMessageContaining("--as");
    assertThatThrownBy(() -> bringBack("k.t", "t")).hasMessageContaining("already existing");
    bringBack("k.t", "before");

    assertThat(test.rowKeys(test.store.catalog().schema().table(KEYSPACE, "before"))).hasSize(3);
    assertThat(test.rowKeys(other)).isEmpty();
  }

  @Test
  void countersAreAddedOnceEvenIfTheMergeIsInterrupted() throws IOException {
    table = test.create(Table.dense(KEYSPACE, "counts", ScalarType.BYTES, ScalarType.COUNTER));
    List<Change> fives =
        IntStream.range(0, 25_000)
            .<Change>mapToObj(i -> new Change.Increment(Bytes.ofInt(i), 5))
            .toList();
    test.write(table, Bytes.ofInt(0), fives);
    test.store.truncate(table);
    test.write(table, Bytes.ofInt(0), fives);
    AtomicInteger batches = new AtomicInteger();

    assertThatThrownBy(
            () ->
                test.store.kept().bringBack("k.counts", null, () -> batches.incrementAndGet() < 2))
        .hasMessageContaining("again");
    test.restart();
    bringBack("k.counts", null);

    assertThat(cellsOf(0)).hasSize(fives.size()).allMatch(cell -> cell.value().getLong(0) == 10);
  }

  @Test
  void theSpaceComesBackWhenTheTimeIsUpAndEmptyTablesAreNotKept() {
    test.store.truncate(table);
    test.store.truncate(table);
    assertThatThrownBy(() -> bringBack("k.t", null)).hasMessageContaining("more than once");

    test.store.kept().freeExpired(test.now() + KEEP.toSeconds() - 1);
    assertThat(test.store.kept().describe()).hasLineCount(2);

    test.store.kept().freeExpired(test.now() + KEEP.toSeconds());
    assertThatThrownBy(() -> bringBack("k.t", null)).hasMessageContaining("Nothing is kept");
    test.flush();
    assertThat(test.dataKeys()).isEmpty();
  }

  @Test
  void freeingTakesOnlyWhatIsNamed() {
    test.store.truncate(table);
    put(7, new Change.Put(NAME, NEW, 2, 0));
    test.store.truncate(table);
    List<String> numbers =
        test.store.kept().describe().lines().skip(1).map(line -> line.split(" ")[0]).toList();

    test.store.kept().free(numbers.get(0));
    bringBack(numbers.get(1), null);

    assertThat(test.rowKeys(table)).containsExactly(Bytes.ofInt(7));
  }

  private void bringBack(String which, String newName) {
    test.store.kept().bringBack(which, newName, () -> true);
  }

  private void put(int row, Change change) {
    test.write(table, Bytes.ofInt(row), List.of(change));
  }

  private List<Cell> cellsOf(int row) {
    return test.read(table, Bytes.ofInt(row), Selection.ALL);
  }
}
