package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a start makes of a log after a power cut, and after damage. */
class CommitLogTest {
  private static final int PAGE = 4_096;
  private static final String SYNCED = "log/synced";

  @TempDir Path scratch;

  private int written;

  @ParameterizedTest
  @EnumSource(RocksSettings.Sync.class)
  void aPowerCutLeavesAWholePrefixWithAllThatWasSynced(RocksSettings.Sync sync) throws IOException {
    Path data = scratch.resolve("data");
    byte[] olderMark;
    DirectoryImage image;
    int synced;
    try (TestStore test =
        new TestStore(data, RocksSettings.DEFAULTS.withSync(sync), database -> database)) {
      Table table =
          test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.INT32, ScalarType.BYTES));
      olderMark = DirectoryImage.of(data).get(SYNCED);
      write(test, table, 10);
      if (sync == RocksSettings.Sync.PERIODIC) {
        test.store.journal().sync();
      }
      synced = written;
      for (int file = 0; file < 3; file++) {
        writeWithoutWaiting(test, table, 15);
        test.log.cut(true, () -> {});
      }
      image = DirectoryImage.of(data);
    }
    long syncedPosition = Bytes.wrap(image.get(SYNCED)).getLong(0);

    Set<Integer> prefixes = new HashSet<>();
    for (int seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
      Random random = new Random(new SplittableRandom(seed).nextLong());
      DirectoryImage cut = losePages(image, syncedPosition, random);
      cut = random.nextBoolean() ? cut.with(SYNCED, olderMark) : cut;
      try (TestStore test = new TestStore(cut.writeTo(data))) {
        written = wholePrefixOf(test);
        assertThat(written).isGreaterThanOrEqualTo(synced);
        prefixes.add(written);

        // What was cut off must not come back behind a later write.
        write(test, tableOf(test), 1);
        test.kill();
        assertThat(wholePrefixOf(test)).isEqualTo(written);
      }
    }
    assertThat(prefixes).hasSizeGreaterThan(5);
  }

  @Test
  void anyFlippedByteOrShortEndOfTheSyncedLogIsRefusedByName() throws IOException {
    Path data = scratch.resolve("data");
    try (TestStore test = new TestStore(data)) {
      Table table =
          test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.INT32, ScalarType.BYTES));
      test.store.journal().flush();
      for (int i = 0; i < 4; i++) {
        test.write(table, Bytes.ofInt(i), List.of(new Change.Delete(Bytes.ofInt(i), 1)));
        test.log.cut(i == 1, () -> {});
      }
      test.store.journal().sync();
      DirectoryImage image = DirectoryImage.of(data.resolve("log"));
      Path log = image.writeTo(scratch.resolve("log"));
      CommitLog.verify(log, test.database, log);

      assertThat(image.files()).hasSize(3);
      for (String name : image.files().keySet()) {
        for (int at = 0; at < image.get(name).length; at++) {
          byte[] flipped = image.get(name);
          flipped[at] ^= 1 << at % 8;
          for (byte[] damaged : List.of(flipped, Arrays.copyOf(image.get(name), at))) {
            Files.write(log.resolve(name), damaged);
            assertThatThrownBy(() -> CommitLog.verify(log, test.database, log))
                .isInstanceOf(DamageException.class)
                .hasMessageContaining(name);
          }
        }
        Files.write(log.resolve(name), image.get(name));
      }
    }
  }

  @Test
  void aLogThatIsLongerThanTheBufferIsReplayedInPortions() throws IOException {
    Path data = scratch.resolve("data");
    DirectoryImage image;
    try (TestStore test = new TestStore(data)) {
      write(
          test,
          test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.INT32, ScalarType.BYTES)),
          2_000);
      image = DirectoryImage.of(data);
    }

    try (TestStore test =
        new TestStore(
            image.writeTo(data),
            TestStore.PERIODIC,
            TestStore.TINY,
            database -> database,
            log -> log)) {
      assertThat(test.store.journal().active().bytes()).isLessThan(TestStore.TINY.bufferBytes());
      assertThat(wholePrefixOf(test)).isEqualTo(2_000);
      test.flush();
      test.kill();
      assertThat(wholePrefixOf(test)).isEqualTo(2_000);
    }
  }

  /** Of what was not synced, any page, the end of any file, or any whole file may be lost. */
  private static DirectoryImage losePages(
      DirectoryImage image, long syncedPosition, Random random) {
    DirectoryImage cut = image;
    for (String name : image.files().keySet()) {
      if (name.matches("log/.*log")) {
        byte[] bytes = image.get(name);
        long start = Long.parseLong(name.replaceAll("\\D", ""));
        int safe = (int) Math.min(bytes.length, Math.max(0, syncedPosition - start));
        for (int page = safe / PAGE * PAGE; page < bytes.length; page += PAGE) {
          if (random.nextInt(10) == 0) {
            Arrays.fill(bytes, Math.max(safe, page), Math.min(bytes.length, page + PAGE), (byte) 0);
          }
        }
        bytes =
            random.nextInt(5) == 0
                ? Arrays.copyOf(bytes, random.nextInt(safe, bytes.length + 1))
                : bytes;
        cut = cut.with(name, start > syncedPosition && random.nextInt(8) == 0 ? null : bytes);
      }
    }
    return cut;
  }

  /** Each write puts the next number into two rows. Returns how many writes there are. */
  private static int wholePrefixOf(TestStore test) {
    List<Cell> cells = test.read(tableOf(test), Bytes.ofInt(0), Selection.ALL);
    assertThat(cells)
        .isEqualTo(IntStream.range(0, cells.size()).mapToObj(CommitLogTest::cell).toList());
    assertThat(test.read(tableOf(test), Bytes.ofInt(1), Selection.ALL)).isEqualTo(cells);
    return cells.size();
  }

  private void write(TestStore test, Table table, int count) {
    for (int i = 0; i < count; i++) {
      Cell cell = cell(written++);
      List<Change> put = List.of(new Change.Put(cell.name(), cell.value(), cell.timestamp(), 0));
      test.store.write(
          List.of(
              new RowMutation(table, Bytes.ofInt(0), put),
              new RowMutation(table, Bytes.ofInt(1), put)),
          Store.Atomicity.ALL_ROWS,
          Consistency.ONE);
    }
  }

  /** Like writers that are still waiting for their sync. */
  private void writeWithoutWaiting(TestStore test, Table table, int count) {
    for (int i = 0; i < count; i++) {
      List<Cell> cells = List.of(cell(written++));
      test.store
          .bulk()
          .write(
              table,
              List.of(
                  new BulkWriter.Part(Bytes.ofInt(0), cells, List.of()),
                  new BulkWriter.Part(Bytes.ofInt(1), cells, List.of())));
    }
  }

  private static Cell cell(int number) {
    return new Cell(Bytes.ofInt(number), Bytes.ofUtf8("v".repeat(400 + number % 50)), number);
  }

  private static Table tableOf(TestStore test) {
    return test.store.catalog().schema().table(TestStore.KEYSPACE, "t");
  }
}
