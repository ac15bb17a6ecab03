package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.heirloom.model.Partitioner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.FlushOptions;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** What a power cut or a bad disk can make of the files that format 1 has from RocksDB. */
class RocksLogTest {
  private static final Label FORMAT_1 = new Label(1, Partitioner.MURMUR3);
  private static final int WRITES = 100;

  @TempDir Path scratch;

  /** With {@link #WRITES} in one log, after they were flushed, and with as many in the next log. */
  private DirectoryImage logged;

  private DirectoryImage flushed;
  private DirectoryImage loggedAgain;
  private String log;

  /** The length of the log after each write. */
  private final List<Integer> ends = new ArrayList<>();

  @BeforeEach
  void write() throws IOException, RocksDBException {
    NativeLibrary.load();
    Path original = Files.createDirectory(scratch.resolve("original"));
    Random random = new Random(1);
    try (Options options = new Options().setCreateIfMissing(true).setAllowFAllocate(false);
        FlushOptions wait = new FlushOptions().setWaitForFlush(true);
        RocksDB rocks = RocksDB.open(options, original.toString())) {
      log = DirectoryImage.of(original).files().firstKey();
      for (int i = 0; i < 2 * WRITES; i++) {
        byte[] value = new byte[i == 50 ? 70_000 : random.nextInt(1_000)];
        random.nextBytes(value);
        rocks.put(new byte[] {(byte) i}, value);
        if (i < WRITES) {
          ends.add((int) Files.size(original.resolve(log)));
        }
        if (i == WRITES - 1) {
          logged = DirectoryImage.of(original);
          rocks.flush(wait);
          flushed = DirectoryImage.of(original);
        }
      }
      loggedAgain = DirectoryImage.of(original);
    }
  }

  @Test
  void anUnfinishedEndIsCutBackToWholeWrites() throws Exception {
    byte[] whole = logged.get(log);
    for (int write : List.of(1, 50, 51, 99)) {
      for (int extra : List.of(0, 3, 7, (ends.get(write) - ends.get(write - 1)) / 2)) {
        byte[] cut = Arrays.copyOf(whole, ends.get(write - 1) + extra);

        assertThat(writesAfterStart(logged.with(log, cut))).isEqualTo(write);
        assertThat(writesAfterStart(logged.with(log, Arrays.copyOf(cut, whole.length))))
            .isEqualTo(write);
      }
    }
  }

  @Test
  void everyBitOfTheLastHeadersIsGuarded() {
    for (int write : List.of(WRITES - 3, WRITES - 2)) {
      for (int bit = 0; bit < 7 * 8; bit++) {
        byte[] bytes = logged.get(log);
        bytes[ends.get(write) + bit / 8] ^= 1 << bit % 8;

        assertRefused(logged.with(log, bytes), log);
      }
    }
  }

  @Test
  void aZeroedHeaderIsNotTheEnd() {
    byte[] bytes = logged.get(log);
    Arrays.fill(bytes, ends.get(90), ends.get(90) + 7, (byte) 0);

    assertRefused(logged.with(log, bytes), log);
  }

  @Test
  void aNewerLogCountsOnlyIfTheOlderIsWhole() throws Exception {
    String newer = loggedAgain.named(".*log").get(0);
    DirectoryImage both = logged.with(newer, loggedAgain.get(newer));

    assertThat(writesAfterStart(both)).isEqualTo(2 * WRITES);
    assertThat(writesAfterStart(both.with(log, Arrays.copyOf(both.get(log), ends.get(9)))))
        .isEqualTo(10);
    assertRefused(both.with(log, null), "the log before");
  }

  @Test
  void aManifestMayLoseAFlushOnlyWhileItsLogIsLeft() throws Exception {
    String manifest = logged.named("MANIFEST.*").get(0);
    byte[] after = flushed.get(manifest);
    for (int length = logged.get(manifest).length; length < after.length; length += 17) {
      byte[] cut = Arrays.copyOf(after, length);

      assertThat(writesAfterStart(flushed.with(manifest, cut).with(log, logged.get(log))))
          .isEqualTo(WRITES);
      assertRefused(loggedAgain.with(manifest, Arrays.copyOf(cut, cut.length - 20)), manifest);
    }
    assertRefused(flushed.with(manifest, logged.get(manifest)), manifest);
  }

  private void assertRefused(DirectoryImage image, String reason) {
    assertThatIOException().isThrownBy(() -> writesAfterStart(image)).withMessageContaining(reason);
  }

  /** Also asserts that they are the first writes, with none missing between. */
  private int writesAfterStart(DirectoryImage image) throws IOException, RocksDBException {
    Path database = image.writeTo(scratch.resolve("database"));
    DatabaseFiles.verified(database, FORMAT_1).cutUnfinishedEnds();
    int count = 0;
    try (RocksDB rocks = RocksDB.openReadOnly(database.toString());
        RocksIterator keys = rocks.newIterator()) {
      for (keys.seekToFirst(); keys.isValid(); keys.next()) {
        assertThat(keys.key()).containsExactly(count++);
      }
    }
    return count;
  }
}
