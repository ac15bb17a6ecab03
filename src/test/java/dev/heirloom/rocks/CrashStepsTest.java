package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.testing.Project;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;

/**
 * Stops the store after every single write to RocksDB, during folds, sweeps and the upgrade from
 * format 1. Readers at that moment, and a start from the files of that moment, must agree with a
 * model. {@code -Dseeds=50} makes it a long test.
 */
class CrashStepsTest {
  private static final List<Bytes> KEYS = List.of(Bytes.ofUtf8("a"), Bytes.ofUtf8("b"));
  private static final int NAMES = 40;
  private static final int TTL = 100;

  @TempDir Path scratch;

  private final Map<Bytes, ModelRow> model = new HashMap<>();
  private final List<DirectoryImage> crashes = new ArrayList<>();
  private Random random;
  private long timestamp = 1_000;
  private long total;

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("seeds", 2));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aCrashAtAnyStepOfAFoldOrASweepChangesNothing(long seed) throws IOException {
    random = new Random(seed);
    KEYS.forEach(key -> model.put(key, new ModelRow(ScalarType.LONG)));
    Path data = scratch.resolve("data");
    try (TestStore test =
        new TestStore(data, TestStore.PERIODIC, TestStore.TINY, Mockito::spy, log -> log)) {
      // With an index, a deletion visits each run. Without one it can drop them unread.
      createTables(test, seed % 2 == 0);
      write(test, 50);
      test.store.journal().flush();
      write(test, 15);
      apply(
          test,
          KEYS.get(0),
          new Change.DeleteSlice(new Slice(Bytes.ofLong(3), Bytes.ofLong(33)), ++timestamp));
      apply(test, KEYS.get(1), new Change.DeleteSlice(Slice.ALL, timestamp - 50));
      write(test, 5);
      test.advance(TTL + 10);

      afterEachWrite(test.database, data, () -> assertAgrees(test));
      test.store.journal().flush();
      test.store.sweep(test.now());
      Mockito.reset(test.database);
    }

    assertThat(crashes).hasSizeGreaterThan(15);
    for (DirectoryImage crash : crashes) {
      try (TestStore test = new TestStore(crash.writeTo(data))) {
        test.advance(TTL + 10);
        assertAgrees(test);
        writeTooLate(test);
        assertThat(test.problems()).isEmpty();
        assertAgrees(test);
      }
    }
  }

  @Test
  void aCrashAtAnyStepOfTheUpgradeLosesNothing() throws IOException {
    Path data =
        DirectoryImage.of(Project.ROOT.resolve("src/test/resources/format-1/wide"))
            .writeTo(scratch.resolve("data"));
    UnaryOperator<Database> watched =
        database -> afterEachWrite(Mockito.spy(database), data, () -> {});
    try (TestStore test =
        new TestStore(data, TestStore.PERIODIC, TestStore.TINY, watched, log -> log)) {
      Mockito.reset(test.database);
    }

    assertThat(crashes).hasSizeGreaterThan(5);
    for (DirectoryImage crash : crashes) {
      assertThat(crash.files().get("heirloom.properties").toUtf8()).contains("format=2");
      try (TestStore test = new TestStore(crash.writeTo(data))) {
        assertUpgraded(test);
      }
    }
  }

  private static void assertUpgraded(TestStore test) {
    Schema schema = test.store.catalog().schema();
    for (Bytes key : KEYS) {
      List<String> expected =
          LongStream.range(0, 200)
              .filter(name -> name != 5 || key.equals(KEYS.get(0)))
              .mapToObj(
                  name ->
                      name + "=" + Long.toString(name % 10).repeat(name % 100 == 7 ? 70_000 : 100))
              .toList();
      assertThat(test.read(schema.table(TestStore.KEYSPACE, "wide"), key, Selection.ALL))
          .map(cell -> cell.name().getLong(0) + "=" + cell.value().toUtf8())
          .isEqualTo(expected);
    }
    Table counters = schema.table(TestStore.KEYSPACE, "counters");
    test.write(counters, KEYS.get(0), List.of(new Change.Increment(Bytes.ofLong(0), 100)));
    assertThat(test.problems()).isEmpty();
    assertThat(test.read(counters, KEYS.get(0), Selection.ALL))
        .map(cell -> cell.value().getLong(0))
        .containsExactly(120L, 25L);
    assertThat(test.dataKeys())
        .filteredOn(key -> key.startsWith(Section.RUNS.in(Keys.spaceOf(key))))
        .allSatisfy(key -> assertThat(test.database.get(key).length()).isLessThan(10_000));
  }

  /** RocksDB may write its memory to a file at any time, so the worst case is that it just has. */
  private Database afterEachWrite(Database spy, Path data, Runnable check) {
    Mockito.doAnswer(
            call -> {
              call.callRealMethod();
              check.run();
              spy.flush();
              crashes.add(DirectoryImage.of(data));
              return null;
            })
        .when(spy)
        .write(Mockito.any());
    return spy;
  }

  private static void createTables(TestStore test, boolean indexed) {
    Table cells = Table.dense(TestStore.KEYSPACE, "cells", ScalarType.LONG, ScalarType.BYTES);
    ColumnSpec column = new ColumnSpec(Bytes.ofLong(20), ColumnSpec.Role.REGULAR, ScalarType.BYTES);
    Index index = new Index("i", column.name(), Index.Target.VALUES, Map.of());
    test.create(indexed ? cells.withColumns(List.of(column)).withIndexes(List.of(index)) : cells);
    test.create(Table.dense(TestStore.KEYSPACE, "counters", ScalarType.LONG, ScalarType.COUNTER));
  }

  private void write(TestStore test, int count) {
    for (int i = 0; i < count; i++) {
      Bytes name = Bytes.ofLong(i % 10 == 0 ? 20 : random.nextInt(NAMES));
      Bytes value =
          Bytes.ofUtf8(
              Integer.toString(i % 10)
                  .repeat(List.of(9, 1_200, 1_200, 1_200, 70_000).get(random.nextInt(5))));
      for (Bytes key : KEYS) {
        apply(
            test,
            key,
            random.nextInt(8) == 0
                ? new Change.Delete(name, ++timestamp)
                : new Change.Put(name, value, ++timestamp, random.nextInt(5) == 0 ? TTL : 0));
      }
      test.write(
          table(test, "counters"), KEYS.get(0), List.of(new Change.Increment(Bytes.ofLong(0), i)));
      total += i;
    }
  }

  /** Whatever was deleted or has expired must still hide these. */
  private void writeTooLate(TestStore test) {
    for (Bytes key : KEYS) {
      test.write(
          table(test, "cells"),
          key,
          LongStream.range(0, NAMES)
              .mapToObj(Bytes::ofLong)
              .filter(model.get(key)::knows)
              .<Change>map(name -> new Change.Put(name, name, 1, 0))
              .toList());
    }
    assertAgrees(test);
  }

  private void apply(TestStore test, Bytes key, Change change) {
    test.write(table(test, "cells"), key, List.of(change));
    model.get(key).apply(change, test.now());
  }

  private void assertAgrees(TestStore test) {
    for (Bytes key : KEYS) {
      for (Selection all : List.of(Selection.ALL, Selection.ALL.withReversed(true))) {
        assertThat(test.read(table(test, "cells"), key, all))
            .isEqualTo(model.get(key).read(all.slices(), all, test.now()));
      }
    }
    assertThat(test.read(table(test, "counters"), KEYS.get(0), Selection.ALL))
        .map(cell -> cell.value().getLong(0))
        .containsExactly(total);
  }

  private static Table table(TestStore test, String name) {
    return test.store.catalog().schema().table(TestStore.KEYSPACE, name);
  }
}
