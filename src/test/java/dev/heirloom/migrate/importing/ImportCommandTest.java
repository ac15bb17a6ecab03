package dev.heirloom.migrate.importing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cli.Main;
import dev.heirloom.migrate.sstable.Damage;
import dev.heirloom.testing.Finished;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thriftapi.Structs;
import dev.heirloom.type.ByteSink;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code heirloom import} as its users run it. */
class ImportCommandTest {
  @TempDir Path scratch;

  private final StringWriter out = new StringWriter();
  private final StringWriter err = new StringWriter();

  @Test
  void endsWithCountsAndSaysThatCommitLogsAreNotRead() throws IOException {
    List<Path> nodes = Sample.unpack(Sample.RING, scratch).nodes();

    assertThat(run(nodes.get(0), nodes.get(1), nodes.get(2), "--snapshot=early", "-k", "Sample"))
        .isZero();

    assertThat(out.toString())
        .containsPattern("Sample.Static: \\d+ cells and \\d+ deletions in \\d+ rows, from 3 files")
        .contains("Commit logs were not read");
    assertThat(err.toString()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "node1, --snapshot=late, has no snapshot late",
    "node1, --keyspace=Other, have no keyspace Other",
    "node1, --keyspace=system, Cassandra's own",
    "node1, --schema=schema.txt, must end in .cli or .cql",
    "node1/Sample/Static, --keyspace=Sample, is the folder of a keyspace or table",
    "node1/Sample, --keyspace=Sample, is the folder of a keyspace or table",
    "., --keyspace=Sample, holds no live SSTables",
    "node2, --keyspace=Sample, node2 does not exist"
  })
  void saysWhatIsWrongAndMakesNoDirectory(String node, String option, String message)
      throws IOException {
    Sample sample = Sample.unpack("2.0.17", scratch);

    assertThat(run(sample.directory().resolve(node), option)).isOne();

    assertThat(err.toString()).contains(message);
    assertThat(scratch.resolve("data")).doesNotExist();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          schema.cli | create keyspace Sample; use Sample; create column family narrow with comparator = Int32Type and key_validation_class = Int32Type;
          schema.cql | CREATE KEYSPACE "Sample" WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}; CREATE TABLE "Sample".narrow (k int, c int, v text, PRIMARY KEY (k, c)) WITH COMPACT STORAGE;
          """)
  void aScriptStandsInForTheSystemTables(String name, String text) throws IOException {
    Sample sample = Sample.unpack("3.11.19", scratch);
    Path node = sample.nodes().get(0);
    Project.deleteTree(node.resolve("system"));
    Project.deleteTree(node.resolve("system_schema"));
    assertThat(run(node)).isOne();
    assertThat(err.toString()).contains("no schema for keyspace Sample. Give one with --schema");

    Path script = Files.writeString(scratch.resolve(name), text);
    assertThat(run(node, "--schema", script)).isOne();
    assertThat(err.toString()).contains("Left out Sample.rich, which has files but no definition");

    try (Stream<Path> tables = Files.list(node.resolve("Sample"))) {
      tables.filter(table -> !table.toString().contains("/narrow-")).forEach(Project::deleteTree);
    }
    assertThat(run(node, "--schema", script)).isZero();
    assertThat(out.toString()).containsPattern("Sample.narrow: [1-9]\\d* cells");
  }

  @Test
  void aSavedDumpMayHoldTheShellsRemarksAndCassandrasOwnKeyspaces() throws IOException {
    Path node = Sample.unpack("2.0.17", scratch).nodes().get(0);
    Path script =
        Files.writeString(
            scratch.resolve("dump.cli"),
            """
            Connected to: "Test Cluster" on db1/9160
            create keyspace system
              with placement_strategy = 'LocalStrategy';
            use system;
            create column family hints;
            create keyspace Other;
            use Other;
            create column family Orders with comparator = NoSuchType;
            """);

    assertThat(run(node, "--schema", script)).isOne();
    assertThat(err.toString()).contains("dump.cli", "ine 8", "NoSuchType");

    Files.writeString(script, Files.readString(script).replace("NoSuchType", "LongType"));
    assertThat(run(node, "--schema", script)).isZero();
    assertThat(out.toString()).contains("Other.Orders: 0 cells");
  }

  /** The property {@code import.cells} sets the row's size. The heap is 96 MB. */
  @ParameterizedTest
  @ValueSource(strings = {"Dynamic", "Counters"})
  void takesARowThatDoesNotFitInMemory(String table) throws Exception {
    int cells = Integer.getInteger("import.cells", 1_000_000);
    Sample sample = Sample.unpack("2.2.19", scratch);
    Path data = sample.files(table, "Data.db").get(0);
    Damage.removeChecksums(data);
    writeRow(data, cells, table.equals("Counters"));
    List<String> command = new ArrayList<>(ServerProcess.heirloom());
    command.add(1, "-Xmx96m");
    command.addAll(
        List.of("import", sample.nodes().get(0).toString(), "--data=" + scratch.resolve("data")));

    Finished finished = Finished.run(new ProcessBuilder(command));

    assertThat(finished.status()).as(finished.err()).isZero();
    ColumnPath last = new ColumnPath(table).setColumn(Structs.number(cells - 1));
    ColumnOrSuperColumn found =
        new Imported(scratch.resolve("data"), Instant.now())
            .ask(
                client -> {
                  client.use(Sample.KEYSPACE);
                  return client.call(
                      thrift -> thrift.get(Structs.text("wide"), last, ConsistencyLevel.ONE));
                });
    assertThat(found.isSetColumn() ? found.column.value.getLong() : found.counter_column.value)
        .isEqualTo(cells - 1);
  }

  /** Writes one row in the format of 2.2, in which each cell's value is its name. */
  private static void writeRow(Path data, int cells, boolean ofCounters) throws IOException {
    try (DataOutputStream file =
        new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(data)))) {
      file.writeUTF("wide");
      file.writeInt(Integer.MAX_VALUE);
      file.writeLong(Long.MIN_VALUE);
      for (long i = 0; i < cells; i++) {
        ByteSink cell = new ByteSink().putShort(Long.BYTES).putLong(i);
        if (ofCounters) {
          cell.putByte(4).putLong(Long.MIN_VALUE).putLong(1).putInt(34);
          cell.putShort(0).putLong(1).putLong(1).putLong(1);
        } else {
          cell.putByte(0).putLong(1).putInt(Long.BYTES);
        }
        file.write(cell.putLong(i).toArray());
      }
      file.writeShort(0);
    }
  }

  private int run(Object... arguments) {
    Stream<Object> words =
        Stream.concat(
            Stream.of("import", "--data=" + scratch.resolve("data")), Stream.of(arguments));
    return Main.commandLine()
        .setOut(new PrintWriter(out, true))
        .setErr(new PrintWriter(err, true))
        .execute(words.map(Object::toString).toArray(String[]::new));
  }
}
