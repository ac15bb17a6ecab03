package dev.heirloom.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.Tuning;
import dev.heirloom.testing.Project;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * The fixture holds the records of a format 1 directory. A gateway's comments hold their tables.
 */
class SchemaCodecTest {
  private final List<JsonObject> records;

  SchemaCodecTest() throws IOException {
    records =
        Files.readAllLines(Project.ROOT.resolve("src/test/resources/format-1/schema.jsonl"))
            .stream()
            .map(line -> JsonParser.parseString(line).getAsJsonObject())
            .toList();
  }

  @Test
  void keyspacesAreReadAndWrittenAsInFormat1() {
    Schema schema = SchemaCodec.decodeKeyspaces(records.get(0));

    assertThat(schema.keyspace("k"))
        .isEqualTo(
            new Keyspace(
                "k",
                new Replication(Replication.NETWORK_TOPOLOGY, Map.of("east", "2")),
                false,
                Map.of()));
    assertThat(SchemaCodec.encodeKeyspaces(schema)).isEqualTo(records.get(0));
  }

  @Test
  void tablesAreWrittenAsInFormat1() {
    assertThat(List.of(table(1), table(2)))
        .allSatisfy(
            json ->
                assertThat(SchemaCodec.encodeTable(SchemaCodec.decodeTable(json))).isEqualTo(json));
  }

  @Test
  void everyPartOfATableIsRead() {
    Table table = SchemaCodec.decodeTable(table(2));

    assertThat(table.layout()).isEqualTo(Layout.CQL);
    assertThat(table.columns().keySet())
        .map(Bytes::toUtf8)
        .containsExactly("a", "b", "c", "s", "m");
    assertThat(table.indexes())
        .containsExactly(
            new Index("t_m_idx", Bytes.ofUtf8("m"), Index.Target.KEYS, Map.of("index_keys", "")));
    assertThat(table.options().comment()).isEqualTo("<é> \"q\"");
    assertThat(table.options().defaultTtl()).isEqualTo(60);
    assertThat(table.options().get(Tuning.CACHING)).isEqualTo(new Tuning.Caching("NONE", "10"));
    assertThat(table.options().get(Tuning.MIN_COMPACTION_THRESHOLD)).isEqualTo(6);
    assertThat(table.options().droppedColumns()).isEqualTo(Map.of("gone", 1798703847693955L));
  }

  @Test
  void whatANewerReleaseWroteIsRefusedByName() {
    records.get(0).addProperty("codec", 99);
    table(1).addProperty("codec", 99);

    assertThatThrownBy(() -> SchemaCodec.decodeKeyspaces(records.get(0)))
        .hasMessageContaining("version 99, from a newer Heirloom");
    assertThatThrownBy(() -> SchemaCodec.decodeTable(table(1)))
        .hasMessageContaining("version 99, from a newer Heirloom");
  }

  private JsonObject table(int record) {
    return records.get(record).getAsJsonObject("table");
  }
}
