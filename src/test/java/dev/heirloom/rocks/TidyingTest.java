package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.Change;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TidyingTest {
  private static final Bytes KEY = Bytes.ofUtf8("row");
  private static final int GC_GRACE = 1_000;

  private final Random random = new Random(1);
  private TestStore test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    test = new TestStore(directory);
    table =
        test.create(
            Table.dense(TestStore.KEYSPACE, "t", ScalarType.LONG, ScalarType.BYTES)
                .withOptions(TableOptions.DEFAULTS.with("", GC_GRACE, 0)));
  }

  @AfterEach
  void close() {
    test.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"expire", "delete", "truncate", "drop", "restart"})
  void givesSpaceBack(String way) throws IOException {
    fill(4_000, 1_000, way.equals("expire") ? 60 : 0);
    test.flush();
    assertThat(test.store.diskBytes()).isGreaterThan(4_000_000);

    switch (way) {
      case "delete" -> test.write(table, KEY, List.of(new Change.DeleteSlice(Slice.ALL, 5)));
      case "truncate" -> test.store.truncate(table);
      case "drop" ->
          test.store.catalog().change(schema -> schema.dropTable(TestStore.KEYSPACE, "t"));
      case "restart" -> {
        test.store.truncate(table);
        test.restart();
      }
      default -> test.advance(60);
    }
    test.advance(GC_GRACE + 10);
    test.tidy();

    assertThat(test.dataKeys()).isEmpty();
    // RocksDB may delete the old files just after it reports that it has compacted them.
    await().untilAsserted(() -> assertThat(test.store.diskBytes()).isLessThan(200_000));
  }

  @Test
  void aDeletionCoversLateWritesUntilGraceHasPassed() {
    test.write(table, KEY, List.of(new Change.DeleteSlice(Slice.ALL, 5)));
    test.advance(GC_GRACE - 1);
    test.tidy();
    fill(1, 1, 0);
    assertThat(test.read(table, KEY, Selection.ALL)).isEmpty();
    assertThat(test.rowKeys(table)).containsExactly(KEY);

    test.advance(11);
    test.tidy();
    assertThat(test.rowKeys(table)).isEmpty();
    fill(1, 1, 0);
    assertThat(test.read(table, KEY, Selection.ALL)).hasSize(1);
  }

  @Test
  void aSweptCellStillBeatsOlderWrites() {
    fill(1, 1, 10);
    test.advance(20);
    test.tidy();

    test.write(table, KEY, List.of(new Change.Put(Bytes.ofLong(0), KEY, 4, 0)));

    assertThat(test.read(table, KEY, Selection.ALL)).isEmpty();
  }

  @Test
  void cellsThatExpireAtDifferentTimesAreAllSwept() {
    for (int ttl : new int[] {300, 100, 200}) {
      test.write(table, KEY, List.of(new Change.Put(Bytes.ofLong(ttl), KEY, 1, ttl)));
    }
    for (int left = 2; left >= 0; left--) {
      test.advance(100);
      test.tidy();
      assertThat(test.store.check().cells()).isEqualTo(left);
    }
  }

  @Test
  void readersOfAQueueMeetNothingOfWhatWasTaken() {
    fill(2_000, 100, 0);
    test.fold();
    for (long taken = 0; taken < 1_999; taken++) {
      test.write(table, KEY, List.of(new Change.Delete(Bytes.ofLong(taken), 5)));
    }

    Bytes runs = Keys.Section.RUNS.in(1);
    assertThat(test.dataKeys()).filteredOn(key -> key.startsWith(runs)).hasSizeLessThanOrEqualTo(2);
    assertThat(test.store.check().cells()).isEqualTo(1);
  }

  @Test
  void aHugeValueStaysOutOfItsNeighboursRun() {
    test.write(table, KEY, List.of(put(25, 100_000, 0)));
    test.fold();
    LongStream.range(0, 25).forEach(name -> test.write(table, KEY, List.of(put(2 * name, 1, 0))));

    assertThat(test.dataKeys())
        .filteredOn(key -> key.startsWith(Keys.Section.RUNS.in(1)))
        .singleElement()
        .satisfies(key -> assertThat(test.database.get(key).length()).isLessThan(1_000));
  }

  private void fill(int cells, int valueBytes, int ttl) {
    test.write(
        table,
        KEY,
        LongStream.range(0, cells).mapToObj(name -> put(name, valueBytes, ttl)).toList());
  }

  private Change put(long name, int valueBytes, int ttl) {
    byte[] value = new byte[valueBytes];
    random.nextBytes(value);
    return new Change.Put(Bytes.ofLong(name), Bytes.wrap(value), 5, ttl);
  }
}
