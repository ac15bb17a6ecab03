package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.testing.Project;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Damages one file of a data directory at a time. {@code -Dheirloom.trials=5000} makes it a long
 * test, and {@code -Dheirloom.seed=N} starts at another trial.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class DamageTest {
  private static final int TRIALS = Integer.getInteger("heirloom.trials", 100);
  private static final int FIRST_SEED = Integer.getInteger("heirloom.seed", 0);
  private static final int PAGE = 4_096;
  private static final String TABLE_FILES = "rocksdb/.*sst";
  private static final String ROCKS_LOGS = "rocksdb/.*log";
  private static final Pattern RANGE =
      Pattern.compile(
          "out of date from (?:the first row|.*?token (\\S+)\\)) to (?:the last row|.*token (\\S+)\\))");
  private static final List<String> KINDS =
      List.of(
          "heirloom.properties",
          "rocksdb/CURRENT",
          "rocksdb/MANIFEST.*",
          "rocksdb/(OPTIONS.*|IDENTITY)",
          TABLE_FILES,
          ROCKS_LOGS,
          "log/.*log",
          "log/synced");

  private enum Fault {
    FLIPPED_BIT,
    FLIPPED_HEADER_BIT,
    ZEROED_PAGE,
    TRUNCATED,
    DELETED
  }

  /** A sound directory, and the cells of each row of each of its tables. */
  private record Scene(String name, DirectoryImage image, Map<String, List<Cell>> rows) {}

  @TempDir Path scratch;

  @Test
  void everyTrialEndsWholeOrRefusedByNameWithNoFileChanged() throws IOException {
    List<Scene> scenes = scenes();
    Map<String, Integer> outcomes = new TreeMap<>();
    for (int seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
      Random random = new Random(new Random(seed).nextLong());
      String kind = pick(KINDS, random);
      Scene scene =
          pick(scenes.stream().filter(each -> !each.image.named(kind).isEmpty()).toList(), random);
      String file = pick(scene.image.named(kind), random);
      Fault fault = pick(List.of(Fault.values()), random);
      byte[] damaged = damage(file, scene.image.get(file), fault, random);
      try {
        outcomes.merge(kind + " " + trial(scene, file, damaged), 1, Integer::sum);
      } catch (AssertionError | RuntimeException e) {
        throw new AssertionError(
            "Seed %s: %s, %s %s: %s".formatted(seed, scene.name, fault, file, e), e);
      }
    }
    outcomes.forEach((outcome, count) -> System.out.println(outcome + ": " + count));
  }

  private String trial(Scene scene, String file, byte[] content) throws IOException {
    DirectoryImage damaged = scene.image.with(file, content);
    Path data = damaged.writeTo(scratch.resolve("data"));
    String name = Path.of(file).getFileName().toString();
    String complaint = complaintOfCheck(data);
    if (!complaint.isEmpty()) {
      assertSalvages(data, scene, file);
    }
    assertThat(DirectoryImage.of(data)).as("after only reading").isEqualTo(damaged);
    try (TestStore test = new TestStore(data)) {
      assertThat(rowsThatDiffer(rowsOf(test), scene.rows)).isEmpty();
      return "whole";
    } catch (IOException refusal) {
      // A file that is gone can be known only by the gap that it leaves.
      String named = content == null && file.endsWith(".log") ? "log" : name;
      assertThat(refusal.getMessage()).contains(named, "heirloom salvage");
      assertThat(complaint).contains(named);
      assertThat(DirectoryImage.of(data)).as("after a refusal").isEqualTo(damaged);
      return "refused to start";
    } catch (RequestException failedRead) {
      assertThat(file).matches(TABLE_FILES);
      assertThat(failedRead.getMessage()).contains(name);
      assertThat(complaint).contains(name);
      assertThat(DirectoryImage.of(data).get(file)).isEqualTo(content);
      return "refused a read";
    }
  }

  /** Only table files and logs hold data, and each row that they lose must be reported. */
  private void assertSalvages(Path data, Scene scene, String file) throws IOException {
    Path saved = scratch.resolve("saved");
    Directories.delete(saved);
    List<String> losses = Salvage.run(data, saved);
    try (TestStore test = new TestStore(saved)) {
      assertThat(test.problems()).isEmpty();
      assertThat(rowsThatDiffer(rowsOf(test), scene.rows))
          .as("salvaged, with the report %s", losses)
          .allMatch(
              row ->
                  file.matches(".*\\.(sst|log)")
                      && losses.stream().anyMatch(loss -> covers(loss, row)));
    }
  }

  /** Whether a line of a salvage's report takes in a row, or a table, as {@link #rowsOf} has it. */
  static boolean covers(String loss, String row) {
    if (loss.matches("(Writes to any table|Later writes|Definitions|The list of table files).*")) {
      return true;
    }
    String[] tableAndKey = row.split(" 0x");
    Matcher range = RANGE.matcher(loss);
    if (tableAndKey.length < 2 || !loss.startsWith(tableAndKey[0] + ":") || !range.find()) {
      return false;
    }
    Partitioner ring = Partitioner.MURMUR3;
    Token token = ring.tokenOf(Bytes.ofHex(tableAndKey[1]));
    return (range.group(1) == null || ring.parse(range.group(1)).compareTo(token) <= 0)
        && (range.group(2) == null || ring.parse(range.group(2)).compareTo(token) >= 0);
  }

  private static String complaintOfCheck(Path data) {
    try {
      return String.join("\n", RocksMaintenance.check(data).problems());
    } catch (IOException e) {
      return e.getMessage();
    }
  }

  /** RocksDB's log does not say how long it was, so its end is left to {@link RocksLogTest}. */
  private static byte[] damage(String file, byte[] bytes, Fault fault, Random random) {
    boolean sparesEnd = file.matches(ROCKS_LOGS);
    switch (fault) {
      case FLIPPED_BIT -> bytes[random.nextInt(bytes.length)] ^= 1 << random.nextInt(8);
      case FLIPPED_HEADER_BIT ->
          bytes[pick(headerBytes(file, bytes), random)] ^= 1 << random.nextInt(8);
      case ZEROED_PAGE -> {
        int from = random.nextInt(bytes.length) / PAGE * PAGE;
        int to = Math.min(from + PAGE, bytes.length);
        Arrays.fill(bytes, from, sparesEnd && to == bytes.length ? from + 1 : to, (byte) 0);
      }
      case TRUNCATED -> {
        List<Integer> headers = headerBytes(file, bytes);
        int length = random.nextBoolean() ? pick(headers, random) : random.nextInt(bytes.length);
        return sparesEnd ? bytes : Arrays.copyOf(bytes, length);
      }
      case DELETED -> {
        return null;
      }
    }
    return bytes;
  }

  /** The offsets of the bytes that say where things are in a file. */
  private static List<Integer> headerBytes(String file, byte[] bytes) {
    List<Integer> offsets = new ArrayList<>();
    if (file.matches(ROCKS_LOGS + "|.*MANIFEST.*")) {
      for (int at = 0; at + 7 <= bytes.length; ) {
        IntStream.range(at, at + 7).forEach(offsets::add);
        at += 7 + (bytes[at + 4] & 0xff) + ((bytes[at + 5] & 0xff) << 8);
        at += 32_768 - at % 32_768 < 7 ? 32_768 - at % 32_768 : 0;
      }
    } else if (file.matches("log/.*log")) {
      for (int at = 0; at < bytes.length; ) {
        IntStream.range(at, at + CommitLog.HEADER_BYTES).forEach(offsets::add);
        at += CommitLog.HEADER_BYTES + Bytes.wrap(bytes).getInt(at);
      }
    } else {
      for (int at = Math.max(0, bytes.length - 53); at < bytes.length; at++) {
        offsets.add(at);
      }
    }
    return offsets;
  }

  private List<Scene> scenes() throws IOException {
    Map<String, DirectoryImage> images = new TreeMap<>();
    images.put(
        "format 1", DirectoryImage.of(Project.ROOT.resolve("src/test/resources/format-1/data")));
    Path data = scratch.resolve("original");
    Random random = new Random(1);
    try (TestStore test = new TestStore(data)) {
      Table table =
          test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.UTF8, ScalarType.BYTES));
      for (int round = 0; round < 3; round++) {
        write(test, table, round, random);
        test.flush();
        images.put("flushed " + round, DirectoryImage.of(data));
        write(test, table, round, random);
        test.create(
            Table.dense(TestStore.KEYSPACE, "u" + round, ScalarType.UTF8, ScalarType.BYTES));
        images.put("killed " + round, DirectoryImage.of(data));
        Path checkpoint = test.store.checkpoint();
        images.put("copied " + round, DirectoryImage.of(checkpoint));
        Directories.delete(checkpoint);
        write(test, table, round, random);
        test.restart();
        images.put("restarted " + round, DirectoryImage.of(data));
      }
    }
    images.put("stopped", DirectoryImage.of(data));
    List<Scene> scenes = new ArrayList<>();
    for (String name : images.keySet()) {
      try (TestStore test = new TestStore(images.get(name).writeTo(data))) {
        scenes.add(new Scene(name, images.get(name), rowsOf(test)));
      }
    }
    assertThat(scenes).allSatisfy(scene -> assertThat(scene.rows).isNotEmpty());
    return scenes;
  }

  private static void write(TestStore test, Table table, int round, Random random) {
    for (int i = 0; i < 100; i++) {
      byte[] value = new byte[i == 51 ? 100_000 : random.nextInt(800)];
      random.nextBytes(value);
      Bytes name = Bytes.ofUtf8("c" + random.nextInt(3));
      long timestamp = round * 1_000 + i;
      Change change =
          i % 10 == 0
              ? new Change.Delete(name, timestamp)
              : new Change.Put(name, Bytes.wrap(value), timestamp, 0);
      test.write(table, Bytes.ofInt(random.nextInt(200)), List.of(change));
    }
  }

  /** Each table has an entry, and so does each row that has cells. */
  static Map<String, List<Cell>> rowsOf(TestStore test) {
    Map<String, List<Cell>> rows = new TreeMap<>();
    for (Table table : test.store.catalog().schema().tables()) {
      rows.put(table.toString(), List.of());
      test.store
          .scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)
          .map(row -> Map.entry(table + " " + row.key(), row.cells().toList()))
          .filter(row -> !row.getValue().isEmpty())
          .toList()
          .forEach(row -> rows.put(row.getKey(), row.getValue()));
    }
    return rows;
  }

  static List<String> rowsThatDiffer(Map<String, List<Cell>> some, Map<String, List<Cell>> others) {
    return Stream.concat(some.keySet().stream(), others.keySet().stream())
        .distinct()
        .filter(row -> !Objects.equals(some.get(row), others.get(row)))
        .toList();
  }

  private static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
