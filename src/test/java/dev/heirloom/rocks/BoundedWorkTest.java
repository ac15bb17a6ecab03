package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Counts what a call does, to show that it does not grow with things that the call never asked for.
 */
class BoundedWorkTest {
  private static final Bytes KEY = Bytes.ofUtf8("row");
  private static final int CELLS = 20_000;
  private static final int LARGE = 1 << 20;

  private final CountingCall call = new CountingCall();
  private TestStore test;
  private Table table;

  /** A reader checks its client at each step from run to run. */
  private static final class CountingCall extends CallContext {
    int steps;
    long reserved;
    long mostReserved;
    long allowed = Long.MAX_VALUE;
    boolean gone;

    @Override
    public void checkClient() {
      steps++;
      if (gone) {
        throw new RequestException(RequestException.Kind.TIMED_OUT, "The client has gone");
      }
    }

    @Override
    public void reserve(long bytes) {
      if (reserved + bytes > allowed) {
        throw new RequestException(RequestException.Kind.OVERLOADED, "No memory");
      }
      reserved += bytes;
      mostReserved = Math.max(mostReserved, reserved);
    }

    @Override
    public void release(long bytes) {
      reserved -= bytes;
    }
  }

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    Portions hasty = new Portions(32 << 20, 256 << 10, 8, Duration.ZERO);
    test = new TestStore(directory, TestStore.PERIODIC, hasty, database -> database, log -> log);
    table = test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.LONG, ScalarType.BYTES));
  }

  @AfterEach
  void close() {
    assertThat(test.problems()).isEmpty();
    test.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void readersJumpOverADeletedRangeAtOnce(boolean indexed) {
    if (indexed) {
      addIndex();
    }
    fill(CELLS, 100);
    test.write(
        table,
        KEY,
        List.of(new Change.DeleteSlice(new Slice(Bytes.ofLong(1), Bytes.ofLong(CELLS - 2)), 5)));

    for (int folds = 0; folds < 2; folds++) {
      assertThat(counted(() -> names(Selection.ALL))).containsExactly(0L, CELLS - 1L);
      assertThat(counted(() -> names(Selection.ALL.withReversed(true))))
          .containsExactly(CELLS - 1L, 0L);
      test.store.journal().flush();
    }
    assertThat(call.steps).isLessThan(20);
  }

  @Test
  void aLongDeletionGivesWayAndOutlastsARestart() throws IOException {
    fill(CELLS, 100);
    test.write(table, KEY, List.of(new Change.Put(Bytes.ofLong(7_000), KEY, 9, 0)));
    test.fold();
    test.write(table, KEY, List.of(new Change.DeleteSlice(Slice.ALL, 5)));

    test.store.journal().flush();
    assertThat(new Checker(test.database).check().cells()).isBetween(CELLS / 2L, CELLS - 1L);
    test.restart();

    assertThat(names(Selection.ALL)).containsExactly(7_000L);
    assertThat(test.store.check().cells()).isOne();
  }

  @Test
  void readersThatCrossMuchOfABufferHaveItFolded() throws InterruptedException {
    fill(CELLS, 100);
    test.write(
        table,
        KEY,
        LongStream.range(0, CELLS - 1)
            .<Change>mapToObj(name -> new Change.Delete(Bytes.ofLong(name), 5))
            .toList());
    for (int i = 0; i < 5; i++) {
      assertThat(names(Selection.ALL.withLimit(1))).containsExactly(CELLS - 1L);
    }

    test.store.journal().keepUp();

    assertThat(counted(() -> names(Selection.ALL.withLimit(1)))).containsExactly(CELLS - 1L);
    assertThat(call.steps).isLessThan(3);
  }

  @Test
  void aLargeValueIsPaidForBeforeItIsCopiedAndOnlyIfItIsRead() {
    test.write(table, KEY, List.of(new Change.Put(Bytes.ofLong(-1), KEY, 1, 0)));
    fill(5, LARGE);

    assertThat(counted(() -> names(Selection.ALL.withLimit(1)))).containsExactly(-1L);
    assertThat(call.mostReserved).isZero();
    assertThat(counted(() -> names(Selection.ALL))).hasSize(6);
    assertThat(call.mostReserved).isEqualTo(LARGE);
    assertThat(call.reserved).isZero();

    call.allowed = LARGE - 1;
    assertThatThrownBy(() -> counted(() -> names(Selection.ALL))).hasMessageContaining("No memory");
  }

  @Test
  void aConditionPaysForTheLargeValuesThatItReturns() {
    fill(3, LARGE);
    RowMutation nothing = new RowMutation(table, KEY, List.of());

    Store.CasResult result =
        counted(
            () ->
                test.store.compareAndSet(
                    new Condition(Selection.ALL, List.of()),
                    nothing,
                    Consistency.SERIAL,
                    Consistency.ONE));

    assertThat(result.current()).hasSize(3);
    assertThat(call.reserved).isBetween(3L * LARGE, 6L * LARGE);
  }

  @Test
  void aScanThatFindsNothingStopsOnceItsClientHasGone() {
    for (int row = 0; row < 200; row++) {
      test.write(table, Bytes.ofInt(row), List.of(new Change.Put(Bytes.ofLong(0), KEY, 1, 0)));
    }
    Filter never = new Filter(Bytes.ofLong(1), Filter.Operator.EQ, KEY);
    call.gone = true;

    assertThatThrownBy(() -> counted(() -> test.rowKeys(table, never)))
        .hasMessageContaining("has gone");
  }

  @Test
  void aSlowScanKeepsNoOldBufferAliveAndMissesNoRow() {
    for (int row = 0; row < 60; row++) {
      test.write(table, Bytes.ofInt(row), List.of(new Change.Put(Bytes.ofLong(0), KEY, 1, 0)));
      if (row == 30) {
        test.fold();
      }
    }
    List<Bytes> keys = test.rowKeys(table);
    WeakReference<WriteBuffer> buffer = new WeakReference<>(test.store.journal().active());

    try (Cursor<Row> rows =
        test.store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)) {
      for (int i = 0; i < keys.size(); i++) {
        Row row = rows.next();
        if (i == 20) {
          test.fold();
          System.gc();
          assertThat(buffer.get()).isNull();
        }
        assertThat(row.key()).isEqualTo(keys.get(i));
        assertThat(row.cells().next().value()).isEqualTo(KEY);
      }
      assertThat(rows.next()).isNull();
    }
    assertThat(keys).hasSize(60);
  }

  @Test
  void aLookUpThatFailsLeavesNoCursorOpen() {
    addIndex();

    Table stale = table;
    table = test.alter(table.withIndexes(List.of()));

    assertThatThrownBy(
            () ->
                test.store.lookUp(
                    stale, stale.indexes().get(0), KEY, KeyRange.ALL, Consistency.ONE))
        .hasMessageContaining("was dropped");
    assertThat(test.store.openCursors()).isZero();
  }

  /** Runs on a thread of its own, since a thread keeps its context. */
  private <T> T counted(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
            work,
            task ->
                new Thread(
                        () -> {
                          call.attach();
                          task.run();
                        })
                    .start())
        .join();
  }

  private List<Long> names(Selection selection) {
    return test.read(table, KEY, selection).stream().map(cell -> cell.name().getLong(0)).toList();
  }

  private void addIndex() {
    ColumnSpec column = new ColumnSpec(Bytes.ofLong(50), ColumnSpec.Role.REGULAR, ScalarType.BYTES);
    table =
        test.alter(
            table
                .withColumns(List.of(column))
                .withIndexes(
                    List.of(new Index("i", column.name(), Index.Target.VALUES, Map.of()))));
  }

  private void fill(int cells, int valueBytes) {
    Bytes value = Bytes.wrap(new byte[valueBytes]);
    test.write(
        table,
        KEY,
        LongStream.range(0, cells)
            .<Change>mapToObj(name -> new Change.Put(Bytes.ofLong(name), value, 5, 0))
            .toList());
    test.fold();
  }
}
