package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.RocksSettings.Sync;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Makes what a power cut can leave between two moments of a running store: all that was on the disk
 * at the first, and any of the pages that were written by the second. {@code
 * -Dheirloom.trials=5000} makes it a long test.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class PowerCutTest {
  private static final int TRIALS_PER_MODE = Integer.getInteger("heirloom.trials", 60) / 2;
  private static final int PAGE = 4_096;
  private static final int WRITES_PER_STEP = 12;
  private static final List<Bytes> ROWS = List.of(Bytes.ofUtf8("one"), Bytes.ofUtf8("other"));
  private static final Table TABLE =
      Table.dense(TestStore.KEYSPACE, "t", ScalarType.BYTES, ScalarType.BYTES);

  /** A directory in which everything is synced, and how many writes were promised by then. */
  private record Moment(DirectoryImage image, int writes) {}

  @TempDir Path scratch;

  @ParameterizedTest
  @EnumSource
  void theServerStartsWithAWholePrefixThatHasAllItPromised(Sync mode) throws IOException {
    RocksSettings settings = RocksSettings.DEFAULTS.withSync(mode);
    List<Moment> moments = moments(settings);
    int cutShort = 0;
    for (int seed = 0; seed < TRIALS_PER_MODE; seed++) {
      Random random = new Random(new Random(seed).nextLong());
      int step = seed % (moments.size() - 1);
      Moment before = moments.get(step);
      Moment after = moments.get(step + 1);
      Path data = cut(before.image, after.image, random).writeTo(scratch.resolve("data"));

      assertThat(RocksMaintenance.check(data).problems()).isEmpty();
      try (TestStore test = new TestStore(data, settings, same -> same)) {
        int kept = wholeWrites(test);
        assertThat(kept).as("seed %s", seed).isBetween(before.writes, after.writes);
        cutShort += kept < after.writes ? 1 : 0;
        write(test, kept);
        test.restart();
        assertThat(wholeWrites(test)).isEqualTo(kept + 1);
      }
    }
    assertThat(cutShort).isPositive();
  }

  /** Some steps end in a flush, which begins a new log file and adds to the MANIFEST. */
  private List<Moment> moments(RocksSettings settings) throws IOException {
    List<Moment> moments = new ArrayList<>();
    Path original = scratch.resolve("original");
    try (TestStore test = new TestStore(original, settings, same -> same)) {
      test.create(TABLE);
      int writes = 0;
      for (int step = 0; step < 7; step++) {
        if (step % 3 == 2) {
          test.store.journal().flush();
        } else {
          for (int i = 0; i < WRITES_PER_STEP; i++) {
            write(test, writes++);
          }
        }
        if (settings.sync() == Sync.PERIODIC) {
          test.store.journal().sync();
        }
        moments.add(new Moment(DirectoryImage.of(original), writes));
      }
    }
    return moments;
  }

  private static DirectoryImage cut(DirectoryImage before, DirectoryImage after, Random random) {
    DirectoryImage cut = before;
    String manifest = after.named(".*MANIFEST.*").get(0);
    boolean tablesAreSynced = random.nextBoolean();
    for (String file : after.files().keySet()) {
      boolean isTable = file.endsWith(".sst");
      if (isTable && tablesAreSynced) {
        cut = cut.with(file, after.get(file));
      } else if (isTable || file.endsWith(".log") || (file.equals(manifest) && tablesAreSynced)) {
        if (before.files().containsKey(file) || tablesAreSynced || random.nextBoolean()) {
          cut = cut.with(file, somePages(before.get(file).length, after.get(file), random));
        }
      }
    }
    return cut;
  }

  /** The file has any length from {@code synced} on, and each later page may be zeros. */
  private static byte[] somePages(int synced, byte[] written, Random random) {
    int length = random.nextBoolean() ? written.length : random.nextInt(synced, written.length + 1);
    byte[] kept = Arrays.copyOf(written, length);
    for (int at = synced; at < length; at += PAGE - at % PAGE) {
      if (random.nextInt(4) == 0) {
        Arrays.fill(kept, at, Math.min(length, at + PAGE - at % PAGE), (byte) 0);
      }
    }
    return kept;
  }

  private static void write(TestStore test, int number) {
    List<Change> change = List.of(new Change.Put(Bytes.ofInt(number), valueOf(number), 1, 0));
    test.store.write(
        ROWS.stream().map(row -> new RowMutation(TABLE, row, change)).toList(),
        Store.Atomicity.ALL_ROWS,
        Consistency.ONE);
  }

  /** Asserts that both rows hold the first writes, with none missing, and says how many. */
  private static int wholeWrites(TestStore test) {
    int count = test.read(TABLE, ROWS.get(0), Selection.ALL).size();
    List<Cell> expected =
        IntStream.range(0, count).mapToObj(i -> new Cell(Bytes.ofInt(i), valueOf(i), 1)).toList();
    assertThat(ROWS).allMatch(row -> test.read(TABLE, row, Selection.ALL).equals(expected));
    return count;
  }

  private static Bytes valueOf(int number) {
    Random random = new Random(number * 1_000_003L);
    byte[] value = new byte[random.nextInt(2_000)];
    random.nextBytes(value);
    return Bytes.wrap(value);
  }
}
