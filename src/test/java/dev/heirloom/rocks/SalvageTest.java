package dev.heirloom.rocks;

import static dev.heirloom.rocks.TestStore.KEYSPACE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.Options;
import org.rocksdb.SstFileReader;

/** How much a salvage saves. {@link DamageTest} shows that it reports all that it does not. */
class SalvageTest {
  private static final int ROWS = 2_000;
  private static final Bytes OLDER = Bytes.ofUtf8("older");
  private static final Bytes NEWER = Bytes.ofUtf8("newer");
  private static final Table TABLE = Table.dense(KEYSPACE, "t", ScalarType.UTF8, ScalarType.BYTES);
  private static final RocksSettings SETTINGS =
      RocksSettings.DEFAULTS.withSync(RocksSettings.Sync.PERIODIC);

  @TempDir Path scratch;
  private Map<String, List<Cell>> rows;
  private List<String> losses;

  @Test
  void aBadBlockCostsOnlyItsOwnRows() throws IOException {
    DirectoryImage image = twoTableFiles(SETTINGS);
    String file = image.named(".*sst").get(image.named(".*sst").size() - 2);
    byte[] bytes = image.get(file);
    bytes[bytes.length / 3] ^= 1;
    bytes[bytes.length * 2 / 3] ^= 1;

    try (TestStore saved = salvage(image.with(file, bytes), SETTINGS)) {
      List<String> differing = DamageTest.rowsThatDiffer(DamageTest.rowsOf(saved), rows);
      List<String> reported = rows.keySet().stream().filter(this::isReported).toList();
      assertThat(losses).hasSize(2);
      assertThat(differing).isNotEmpty().isSubsetOf(reported);
      assertThat(reported).hasSizeLessThan(ROWS / 40);
    }
  }

  @Test
  void aBadFilterCostsNothing() throws Exception {
    DirectoryImage image = twoTableFiles(SETTINGS);
    String file = image.named(".*sst").get(image.named(".*sst").size() - 1);
    byte[] bytes = image.get(file);
    // The filter follows the data blocks.
    try (Options options = new Options();
        SstFileReader reader = new SstFileReader(options)) {
      reader.open(Files.write(scratch.resolve("sound.sst"), bytes).toString());
      bytes[(int) reader.getTableProperties().getDataSize()] ^= 1;
    }

    try (TestStore saved = salvage(image.with(file, bytes), SETTINGS)) {
      assertThat(losses).isEmpty();
      assertThat(DamageTest.rowsThatDiffer(DamageTest.rowsOf(saved), rows)).isEmpty();
    }
  }

  @Test
  void whatAnUnreadableFileHidesIsSaved() throws IOException {
    DirectoryImage image = twoTableFiles(SETTINGS);
    List<String> files = image.named(".*sst");

    try (TestStore saved =
        salvage(image.with(files.get(files.size() - 1), new byte[9]), SETTINGS)) {
      assertThat(saved.rowKeys(TABLE)).hasSize(ROWS);
      assertThat(saved.read(TABLE, Bytes.ofInt(0), Selection.ALL))
          .extracting(Cell::name)
          .containsExactly(OLDER);
      assertThat(losses).anyMatch(loss -> loss.startsWith("k.t: cells may be missing"));
    }
  }

  @Test
  void rowsOutliveTheirDefinition() throws IOException {
    DirectoryImage image = twoTableFiles(SETTINGS);
    String file = image.named(".*sst").get(image.named(".*sst").size() - 2);
    byte[] bytes = image.get(file);
    bytes[10] ^= 1;

    try (TestStore saved = salvage(image.with(file, bytes), SETTINGS)) {
      Table nameless = saved.store.catalog().schema().table("Salvaged", "space_1");
      assertThat(saved.rowKeys(nameless)).hasSizeGreaterThan(ROWS - 20);
      assertThat(losses).anyMatch(loss -> loss.startsWith(nameless + " holds"));
    }
  }

  @Test
  void theLabelAndTheListOfFilesAreNotNeeded() throws IOException {
    RocksSettings random = SETTINGS.withPartitioner(Partitioner.RANDOM);
    DirectoryImage image = twoTableFiles(random);
    DirectoryImage bare =
        image.with(Label.FILE, null).with(image.named(".*MANIFEST.*").get(0), null);

    try (TestStore saved = salvage(bare, random)) {
      assertThat(DamageTest.rowsThatDiffer(DamageTest.rowsOf(saved), rows)).isEmpty();
      assertThat(losses).singleElement().asString().contains("list of table files");
    }
  }

  @Test
  void aBadRecordInTheLogCostsOneWriteAndKeptTablesStayKept() throws IOException {
    Path original = scratch.resolve("original");
    DirectoryImage image;
    try (TestStore test =
        new TestStore(original, SETTINGS.withKeepFor(Duration.ofHours(1)), same -> same)) {
      write(test, test.create(TABLE), OLDER, ROWS);
      test.store.truncate(TABLE);
      image = DirectoryImage.of(original);
    }
    String log = image.named("log/.*log").get(0);
    byte[] bytes = image.get(log);
    bytes[bytes.length / 2] ^= 1;

    try (TestStore saved = salvage(image.with(log, bytes), SETTINGS)) {
      assertThat(losses).singleElement().asString().contains(log);
      assertThat(saved.rowKeys(TABLE)).isEmpty();
      saved.store.kept().bringBack("k.t", null, () -> true);
      assertThat(saved.rowKeys(TABLE)).hasSize(ROWS - 1);
    }
  }

  private boolean isReported(String row) {
    return losses.stream().anyMatch(loss -> DamageTest.covers(loss, row));
  }

  /** The older file has the schema and every row. The newer adds a cell to a few. */
  private DirectoryImage twoTableFiles(RocksSettings settings) throws IOException {
    Path original = scratch.resolve("original");
    try (TestStore test = new TestStore(original, settings, same -> same)) {
      write(test, test.create(TABLE), OLDER, ROWS);
      test.store.compact();
      write(test, TABLE, NEWER, 20);
      rows = DamageTest.rowsOf(test);
    }
    return DirectoryImage.of(original);
  }

  private TestStore salvage(DirectoryImage image, RocksSettings settings) throws IOException {
    losses = Salvage.run(image.writeTo(scratch.resolve("damaged")), scratch.resolve("saved"));
    return new TestStore(scratch.resolve("saved"), settings, same -> same);
  }

  private static void write(TestStore test, Table table, Bytes name, int count) {
    Random random = new Random(1);
    for (int row = 0; row < count; row++) {
      byte[] value = new byte[500];
      random.nextBytes(value);
      test.write(table, Bytes.ofInt(row), List.of(new Change.Put(name, Bytes.wrap(value), 1, 0)));
    }
  }
}
