package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doCallRealMethod;
import static org.mockito.Mockito.doThrow;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;
import org.rocksdb.RocksDBException;

/** Holds up or fails single steps of a real database. */
class DurabilityTest {
  private static final Bytes NAME = Bytes.ofUtf8("state");
  private static final Bytes VALUE = Bytes.ofUtf8("TX");
  private static final RequestException FAULT = Database.failure(new RocksDBException("I/O error"));

  private TestStore test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    test =
        new TestStore(
            directory, RocksSettings.DEFAULTS, TestStore.TINY, Mockito::spy, Mockito::spy);
    table =
        test.create(
            Table.dense(TestStore.KEYSPACE, "t", ScalarType.UTF8, ScalarType.BYTES)
                .withColumns(
                    List.of(new ColumnSpec(NAME, ColumnSpec.Role.REGULAR, ScalarType.UTF8))));
  }

  @AfterEach
  void close() throws IOException {
    doCallRealMethod().when(test.log).force(any());
    test.close();
  }

  @Test
  void writersWaitForASyncThatBeganAfterTheirWriteAndShareIt() throws Exception {
    Semaphore mayEnd = new Semaphore(0);
    AtomicInteger begun = new AtomicInteger();
    doAnswer(
            call -> {
              begun.incrementAndGet();
              assertThat(mayEnd.tryAcquire(1, TimeUnit.MINUTES)).isTrue();
              return call.callRealMethod();
            })
        .when(test.log)
        .force(any());
    Thread first = startWriter(0);
    await().until(() -> begun.get() == 1);
    List<Thread> later = IntStream.range(1, 9).mapToObj(this::startWriter).toList();
    await()
        .until(
            () ->
                test.rowKeys(table).size() == 9 && later.stream().allMatch(DurabilityTest::waits));
    assertThat(first.isAlive()).isTrue();

    mayEnd.release();
    first.join();
    await().until(() -> begun.get() == 2);
    assertThat(later).allMatch(Thread::isAlive);

    mayEnd.release();
    await().until(() -> later.stream().noneMatch(Thread::isAlive));
    mayEnd.release(100);
  }

  @Test
  void aFailedSyncIsNoAcknowledgementAndNoLaterSyncIsTrustedBeforeAFlush() throws Exception {
    doThrow(new IOException("I/O error")).doCallRealMethod().when(test.log).force(any());

    assertThatThrownBy(() -> put(0, VALUE, 1)).hasMessageContaining("I/O error");
    assertThatThrownBy(() -> put(1, VALUE, 1)).hasMessageContaining("I/O error");
    assertThat(test.store.isWritable()).isFalse();

    test.store.journal().keepUp();
    assertThat(test.store.isWritable()).isTrue();
    put(2, VALUE, 1);
    test.kill();
    assertThat(test.rowKeys(table)).containsExactlyInAnyOrder(Bytes.ofInt(0), Bytes.ofInt(2));
  }

  @Test
  void aFailedFoldHidesNothingAndIsTakenUpAgain() {
    List<Change> splitting =
        IntStream.range(0, 100)
            .<Change>mapToObj(
                i -> new Change.Put(Bytes.ofUtf8("z" + i), Bytes.wrap(new byte[200]), 1, 0))
            .toList();
    test.write(table, Bytes.ofInt(0), splitting);
    doThrow(FAULT).when(test.database).write(any());
    assertThatThrownBy(test::fold).isSameAs(FAULT);
    put(0, VALUE, 1);
    List<Cell> meanwhile = test.read(table, Bytes.ofInt(0), Selection.ALL);

    doCallRealMethod().when(test.database).write(any());
    test.fold();

    assertThat(meanwhile).hasSize(101).startsWith(new Cell(NAME, VALUE, 1));
    assertThat(test.read(table, Bytes.ofInt(0), Selection.ALL)).isEqualTo(meanwhile);
    assertThat(test.problems()).isEmpty();
  }

  @Test
  void halfAnIndexIsNeverUsedAndIsGoneAfterARestart() throws IOException {
    IntStream.range(0, 5).forEach(row -> put(row, VALUE, 1));
    List<Bytes> before = test.dataKeys();
    doCallRealMethod().doCallRealMethod().doThrow(FAULT).when(test.database).write(any());

    assertThatThrownBy(() -> test.alter(indexed())).isSameAs(FAULT);

    assertThat(test.dataKeys()).hasSize(before.size() + 2);
    assertThat(test.rowKeys(table, new Filter(NAME, Filter.Operator.EQ, VALUE))).hasSize(5);
    test.restart();
    assertThat(test.dataKeys()).isEqualTo(before);
  }

  /** Each time that the builder stores something, a write to its table comes in between. */
  @Test
  void anIndexBuiltDuringWritesMatchesItsRows() {
    IntStream.range(0, 300).forEach(row -> put(row, VALUE, 1));
    test.fold();
    AtomicInteger overlapping = new AtomicInteger();
    doAnswer(
            call -> {
              int step = overlapping.get() + 1;
              if (step <= 250) {
                overlapping.set(step);
                test.store
                    .bulk()
                    .write(
                        table,
                        List.of(
                            new BulkWriter.Part(
                                Bytes.ofInt(step * 7 % 300),
                                List.of(new Cell(NAME, Bytes.ofUtf8("UT"), 2)),
                                List.of())));
              }
              return call.callRealMethod();
            })
        .when(test.database)
        .write(any());

    table = test.alter(indexed());

    assertThat(overlapping).hasValue(250);
    assertThat(test.rowKeys(table, new Filter(NAME, Filter.Operator.EQ, VALUE))).hasSize(50);
    assertThat(test.rowKeys(table, new Filter(NAME, Filter.Operator.EQ, Bytes.ofUtf8("UT"))))
        .hasSize(250);
    assertThat(test.store.check().indexEntries()).isEqualTo(300);
    assertThat(test.problems()).isEmpty();
  }

  private Table indexed() {
    return table.withIndexes(List.of(new Index("by_state", NAME, Index.Target.VALUES, Map.of())));
  }

  private static boolean waits(Thread thread) {
    return thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.BLOCKED;
  }

  private Thread startWriter(int row) {
    Thread writer = new Thread(() -> put(row, VALUE, 1));
    writer.start();
    return writer;
  }

  private void put(int row, Bytes value, long timestamp) {
    test.write(table, Bytes.ofInt(row), List.of(new Change.Put(NAME, value, timestamp, 0)));
  }
}
