package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The examples of the architecture page. If one fails, stored data would no longer be read. */
class StoredFormatTest {
  @Test
  void orderedKeysAreAsDocumented() throws IOException {
    List<MatchResult> examples = examples("^\\| `(\\w+Type.*?)` \\| `(.*?)` \\| `(.*?)` \\|");

    assertThat(examples)
        .hasSizeGreaterThan(10)
        .allSatisfy(
            example -> {
              DataType type = DataType.named(example.group(1));
              assertThat(type.key(type.parse(example.group(2))))
                  .as(example.group(1))
                  .isEqualTo(hex(example.group(3)));
            });
  }

  @Test
  void aRowIsStoredAsDocumented(@TempDir Path directory) throws IOException {
    RocksSettings settings = RocksSettings.DEFAULTS.withPartitioner(Partitioner.BYTE_ORDERED);
    try (TestStore test = new TestStore(directory, settings, database -> database)) {
      Table table =
          test.create(
              Table.dense(TestStore.KEYSPACE, "t", ScalarType.UTF8, ScalarType.UTF8)
                  .withColumns(
                      List.of(new ColumnSpec(text("i"), ColumnSpec.Role.REGULAR, ScalarType.UTF8)))
                  .withIndexes(
                      List.of(new Index("by_i", text("i"), Index.Target.VALUES, Map.of()))));
      List.of(
              new Change.Put(text("i"), text("x"), 1, 0),
              new Change.Put(text("a"), text("y"), 2, 60),
              new Change.Delete(text("d"), 3),
              new Change.DeleteSlice(new Slice(text("m"), text("n")), 4))
          .forEach(change -> test.write(table, text("r"), List.of(change)));

      assertThat(test.dataKeys().stream().map(key -> Map.entry(key, test.database.get(key))))
          .containsExactlyElementsOf(
              examples("^(0000000\\d [0-9a-f ]+)=(.*)").stream()
                  .map(line -> Map.entry(hex(line.group(1)), hex(line.group(2))))
                  .toList());

      Bytes log =
          Bytes.wrap(
              Files.readAllBytes(
                  CommitLog.segmentsIn(directory.resolve("log")).lastEntry().getValue()));
      Bytes payload = hex(examples("^payload (.*)").get(0).group(1));
      assertThat(log.toHex())
          .contains(
              Bytes.ofInt(payload.length()).toHex()
                  + Bytes.ofInt(CommitLog.checksum(payload)).toHex())
          .contains(payload.toHex());
    }
  }

  private static List<MatchResult> examples(String regex) throws IOException {
    String page = Files.readString(Path.of("docs/storage.md"));
    return Pattern.compile(regex, Pattern.MULTILINE).matcher(page).results().toList();
  }

  private static Bytes hex(String spaced) {
    return Bytes.ofHex(spaced.replace(" ", ""));
  }

  private static Bytes text(String text) {
    return Bytes.ofUtf8(text);
  }
}
