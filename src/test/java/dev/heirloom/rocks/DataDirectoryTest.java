package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
  private static final Bytes A = Bytes.ofUtf8("a");

  @TempDir Path directory;

  @Test
  void refusesADirectoryInUse() throws IOException {
    try (TestStore first = new TestStore(directory)) {
      assertRefused("is in use by another server");
      assertThatIOException()
          .isThrownBy(() -> RocksMaintenance.check(directory))
          .withMessageContaining("is in use");
      assertThat(first.store.isWritable()).isTrue();
    }
  }

  @Test
  void leavesSomebodyElsesDirectoryAlone() throws IOException {
    Path letter = Files.writeString(directory.resolve("letter.txt"), "Dear");

    assertRefused("is not a Heirloom data directory");
    assertThat(directory.toFile().listFiles()).containsExactly(letter.toFile());
  }

  @Test
  void refusesAnotherPartitioner() throws IOException {
    new TestStore(
            directory, RocksSettings.DEFAULTS.withPartitioner(Partitioner.RANDOM), same -> same)
        .close();

    assertRefused("was created with org.apache.cassandra.dht.RandomPartitioner");
  }

  @Test
  void refusesALaterFormat() throws IOException {
    Files.writeString(directory.resolve("heirloom.properties"), "format=99\n");

    assertRefused("has format 99");
  }

  @Test
  void neverReplacesALostDatabaseWithAnEmptyOne() throws IOException {
    new TestStore(directory).close();
    Files.delete(directory.resolve("rocksdb/CURRENT"));
    assertRefused("CURRENT is missing");

    Files.delete(directory.resolve("heirloom.properties"));
    assertRefused("heirloom.properties is missing");
  }

  @Test
  void aNewStoreThatHasLostItsLogIsNeverTakenForAnEmptyOne(@TempDir Path original)
      throws IOException {
    try (TestStore test = new TestStore(original)) {
      createIndexedRow(test);
      DirectoryImage.of(original).writeTo(directory);
    }
    Directories.delete(directory.resolve("log"));

    assertRefused("synced");
  }

  @Test
  void aCheckFindsMissingAndStrayIndexEntries() throws IOException {
    try (TestStore test = new TestStore(directory);
        KeyBatch batch = new KeyBatch()) {
      createIndexedRow(test);
      Bytes entry = test.dataKeys().stream().filter(key -> key.get(4) == 5).findAny().orElseThrow();
      batch.delete(entry);
      batch.put(Keys.join(entry, A), A);
      test.database.write(batch);
    }

    assertThat(RocksMaintenance.check(directory).problems())
        .containsExactly(
            "k.t, row 0x61: cell 0x61 is missing from its index",
            "k.t: 1 index entries match no cell");
  }

  private static Table createIndexedRow(TestStore test) {
    Table table =
        test.create(
            Table.dense(TestStore.KEYSPACE, "t", ScalarType.UTF8, ScalarType.BYTES)
                .withColumns(List.of(new ColumnSpec(A, ColumnSpec.Role.REGULAR, ScalarType.UTF8)))
                .withIndexes(List.of(new Index("i", A, Index.Target.VALUES, Map.of()))));
    test.write(table, A, List.of(new Change.Put(A, A, 1, 0)));
    return table;
  }

  private void assertRefused(String reason) {
    assertThatIOException()
        .isThrownBy(() -> new TestStore(directory))
        .withMessageContaining(directory.toString())
        .withMessageContaining(reason);
  }
}
