package dev.heirloom.migrate.importing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.nodes.SourceCluster;
import dev.heirloom.migrate.sstable.Damage;
import dev.heirloom.model.Schema;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thriftapi.Structs;
import dev.heirloom.type.ByteSink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What an import does with folders that are damaged, incomplete or changed. */
class ImportFaultTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({
    "Dynamic, does not match its",
    "Static, fails its checksum",
    "Counters, fails its checksum"
  })
  void aDamagedFileIsNamedAndCanBeImportedOnceItIsMended(String table, String cause)
      throws IOException {
    Sample sample = Sample.unpack("2.2.19", scratch);
    Path file = sample.files(table, "Data.db").get(0);
    byte[] original = Files.readAllBytes(file);
    byte[] damaged = original.clone();
    damaged[damaged.length / 2] ^= 1;
    Files.write(file, damaged);

    Imported imported = sample.target().from(sample.nodes(), null);

    assertThat(imported.problems).first().asString().contains(file.toString(), cause);
    assertThat(imported.problems).allMatch(problem -> problem.contains(table));

    Files.write(file, original);
    assertThat(imported.from(sample.nodes(), null).problems).isEmpty();
    assertThat(imported.filesRead).isEqualTo(table.equals("Counters") ? 2 : 1);
    sample.assertAnswersOf(imported);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Data.db", "Statistics.db", "CompressionInfo.db"})
  void aFileThatACopyLeftOutIsMissed(String component) throws IOException {
    Sample sample = Sample.unpack("3.11.19", scratch);
    Path data = sample.files("Static", "Data.db").get(0);
    Files.delete(Damage.sibling(data, component));

    assertThat(sample.target().from(sample.nodes(), null).problems)
        .singleElement()
        .asString()
        .contains(data.toString());
  }

  @Test
  void anUnknownFormatIsNamed() throws IOException {
    Sample sample = Sample.unpack("3.11.19", scratch);
    Path data = sample.files("Static", "Data.db").get(0);
    Files.copy(data, data.resolveSibling("nb-9-big-Data.db"));

    assertThat(sample.target().from(sample.nodes(), null).problems)
        .singleElement()
        .asString()
        .contains("nb-9-big-Data.db", "its format, nb,");
  }

  @Test
  void whatCompactionsLeaveBehindIsSkipped() throws IOException {
    Sample sample = Sample.unpack("3.11.19", scratch);
    Path folder = sample.files("Static", "Data.db").get(0).getParent();
    for (String name :
        List.of(
            "tmp-lb-5-big-Data.db",
            "me-6-big-Data.db",
            "me-7-big-Data.db",
            "lb-8-big-Data.db",
            "lb-8-big-Compacted")) {
      Files.writeString(folder.resolve(name), "unfinished or replaced");
    }
    Files.writeString(
        folder.resolve("me_txn_compaction_1.log"),
        "ADD:[/elsewhere/me-6-big-,0,8][1]\nREMOVE:[/elsewhere/me-1-big-,1,8][2]\n");
    Files.writeString(
        folder.resolve("me_txn_compaction_2.log"),
        "ADD:[me-2-big,0,8][1]\nREMOVE:[me-7-big,1,8][2]\nCOMMIT:[,0,0][3]\n");

    Imported imported = sample.target().from(sample.nodes(), null);

    assertThat(imported.problems).isEmpty();
    sample.assertAnswersOf(imported);
  }

  @ParameterizedTest
  @CsvSource({"1.2.19, 1000", "3.11.19, -1"})
  void countersGoOnFromTheirTotalsAndDeletedOnesActAsOnTheSource(String name, long ofDeleted)
      throws IOException {
    Sample sample = Sample.unpack(name, scratch);
    Imported imported = sample.target().from(sample.nodes(), null);

    List<Long> changes = imported.ask(ImportFaultTest::addToEachCounter);

    assertThat(Set.copyOf(changes)).isEqualTo(Set.copyOf(List.of(1_000L, ofDeleted)));
  }

  /** Returns how each counter of the workload changed, or -1 for one that is still not there. */
  private static List<Long> addToEachCounter(HeirloomClient client) {
    client.use(Sample.KEYSPACE);
    List<Long> changes = new ArrayList<>();
    for (String key : SampleWrites.KEYS) {
      for (int name = 0; name < 3; name++) {
        ColumnParent parent = Structs.parent("Counters");
        CounterColumn counter = new CounterColumn(Structs.number(name), 1_000);
        SlicePredicate which = new SlicePredicate().setColumn_names(List.of(counter.name));
        Supplier<OptionalLong> total =
            () ->
                client
                    .call(
                        thrift ->
                            thrift.get_slice(
                                Structs.text(key), parent, which, ConsistencyLevel.ONE))
                    .stream()
                    .mapToLong(found -> found.counter_column.value)
                    .findAny();
        long before = total.get().orElse(0);
        client.run(thrift -> thrift.add(Structs.text(key), parent, counter, ConsistencyLevel.ONE));
        changes.add(total.get().orElse(before - 1) - before);
      }
    }
    return changes;
  }

  @Test
  void incrementsBesideTheFileThatTheyWereCompactedIntoAreNotCountedTwice() throws IOException {
    Sample sample = Sample.unpack(Sample.COMPACTED, scratch);
    Path folder = sample.files("Counters", "Data.db").get(0).getParent();
    try (Stream<Path> inputs = Files.list(folder.resolve("snapshots/" + Sample.EARLY))) {
      for (Path input : inputs.toList()) {
        Files.copy(input, folder.resolve(input.getFileName()));
      }
    }

    Imported imported = sample.target().from(sample.nodes(), null);

    assertThat(imported.problems).hasSize(2).first().asString().contains("could count twice");
    assertThat(imported.answers(Release.V2_0, Sample.KEYSPACE))
        .noneMatch(line -> line.matches("Counters .* = .*"));
  }

  @Test
  void aCellWhoseExpiryOverflowedIsCountedAndHidesOlderValues() throws IOException {
    Sample sample = Sample.unpack("2.2.19", scratch);
    Path data = sample.files("Dynamic", "Data.db").get(0);
    Damage.removeChecksums(data);
    ByteSink row =
        new ByteSink().putShort(1).putByte('k').putInt(Integer.MAX_VALUE).putLong(Long.MIN_VALUE);
    row.putShort(Long.BYTES).putLong(1).putByte(0).putLong(10).putInt(0);
    row.putShort(Long.BYTES)
        .putLong(1)
        .putByte(2)
        .putInt(630_720_000)
        .putInt(-2_000_000_000)
        .putLong(20)
        .putInt(0);
    row.putShort(Long.BYTES).putLong(2).putByte(0).putLong(10).putInt(0);
    Files.write(data, row.putShort(0).toArray());

    Imported imported = sample.target().from(sample.nodes(), null);

    assertThat(imported.notes)
        .anyMatch(note -> note.startsWith("1 cells of Sample.Dynamic were to expire after"));
    assertThat(imported.answers(Release.V2_2, Sample.KEYSPACE))
        .filteredOn(line -> line.startsWith("Dynamic 6b "))
        .containsExactly("Dynamic 6b 0000000000000002 =  @10");
  }

  @Test
  void aTableThatAPartialSnapshotLacksIsNotTakenForEmpty() throws IOException {
    Sample sample = Sample.unpack("1.2.19", scratch);
    Path node = sample.nodes().get(0);
    Project.deleteTree(node.resolve("Sample/Static/snapshots"));
    try (Stream<Path> tables = Files.list(node.resolve("system"))) {
      tables
          .map(table -> table.resolve("snapshots"))
          .filter(Files::exists)
          .forEach(Project::deleteTree);
    }

    assertThat(sample.target().from(sample.nodes(), Sample.EARLY).problems)
        .anyMatch(problem -> problem.matches(".*Sample.Static: .* none in the snapshot"));
  }

  @Test
  void aKeyspaceThatTheSnapshotLacksIsNamed() throws IOException {
    Sample sample = Sample.unpack("2.2.19", scratch);
    Project.deleteTree(sample.nodes().get(0).resolve(Sample.KEYSPACE));
    Imported imported = sample.target();

    assertThatThrownBy(() -> imported.from(sample.nodes(), Sample.EARLY, Sample.KEYSPACE))
        .isInstanceOf(MoveException.class);
    assertThat(imported.problems)
        .singleElement()
        .asString()
        .contains("Sample, which has no files in the snapshot");
  }

  @Test
  void aNodeThatWasNotGivenIsNamed() throws IOException {
    Sample sample = Sample.unpack(Sample.RING, scratch);

    assertThat(sample.target().from(sample.nodes().subList(0, 2), null).problems)
        .singleElement()
        .asString()
        .endsWith(": 127.0.6.3");
  }

  @Test
  void rowsThatANodeNoLongerServesAreSkipped() throws IOException {
    Sample sample = Sample.unpack(Sample.RING, scratch);

    assertThat(sample.target().from(sample.nodes(), null).notes)
        .anyMatch(note -> note.endsWith("on nodes that are not their replicas"));
  }

  @Test
  void twoDirectoriesOfOneNodeMustBeJoined() throws IOException {
    Sample sample = Sample.unpack("1.2.19", scratch);
    Path first = sample.nodes().get(0);
    Path second = scratch.resolve("disk2");
    for (Path part : sample.files("Counters", "-1-[^-]*")) {
      Files.createDirectories(second.resolve(first.relativize(part.getParent())));
      Files.move(part, second.resolve(first.relativize(part)));
    }
    Imported imported = sample.target();

    assertThatThrownBy(() -> imported.from(List.of(first, second), null))
        .hasMessageContaining("join the data directories");
    assertThatThrownBy(() -> imported.from(List.of(first, first), null))
        .hasMessageContaining("are of one node");

    imported.from(
        new SourceCluster.Request(
            List.of(List.of(first, second, second)), Set.of(), null, Schema.EMPTY));
    sample.assertAnswersOf(imported);

    // Without the node's tokens, its counters still show that the two directories are one node.
    Project.deleteTree(first.resolve("system/local"));
    assertThat(sample.target().from(List.of(first, second), null).problems)
        .hasSize(2)
        .first()
        .asString()
        .contains("is of the same node as");
  }

  @Test
  void anInterruptedImportGoesOn() throws IOException {
    Sample sample = Sample.unpack("1.2.19", scratch);
    Imported imported = sample.target();
    for (String table : List.of("Counters", "Static", "SuperCounters", "rich")) {
      imported.progress =
          (stage, done, total) -> {
            if (stage.endsWith("." + table) && done == total) {
              throw new CancellationException();
            }
          };
      assertThatThrownBy(() -> imported.from(sample.nodes(), null))
          .isInstanceOf(CancellationException.class);
    }
    imported.progress = Progress.NONE;

    assertThat(imported.from(sample.nodes(), null).filesRead)
        .isEqualTo(sample.files("(rich|tallies)", "Data.db").size());
    sample.assertAnswersOf(imported);
  }

  @Test
  void replacedFilesAreAddedWithinGcGraceAndReadAfreshAfterIt() throws IOException {
    Sample sample = Sample.unpack(Sample.COMPACTED, scratch);
    Imported soon = sample.target().from(sample.nodes(), Sample.EARLY);
    Imported late = sample.target().from(sample.nodes(), Sample.EARLY);
    late.now = late.now.plus(Duration.ofDays(1));

    assertThat(soon.from(sample.nodes(), null).notes).noneMatch(note -> note.contains("purged"));
    assertThat(late.from(sample.nodes(), null).notes)
        .filteredOn(note -> note.contains("purged"))
        .singleElement()
        .asString()
        .contains("Sample.Dynamic");
  }

  @Test
  void whatAnApplicationHasWrittenIsNeverOverwritten() throws IOException {
    Sample sample = Sample.unpack("2.2.19", scratch);
    Imported imported = sample.target().from(sample.nodes(), Sample.EARLY);
    CounterColumn visits = new CounterColumn(Structs.number(1), 5);
    imported.ask(
        client -> {
          client.use(Sample.KEYSPACE);
          client.run(
              thrift ->
                  thrift.add(
                      Structs.text("new"),
                      Structs.parent("Counters"),
                      visits,
                      ConsistencyLevel.ONE));
          return null;
        });

    assertThat(imported.from(sample.nodes(), null).problems)
        .singleElement()
        .asString()
        .contains("Sample.Counters", "was not imported");
    assertThat(imported.answers(Release.V2_2, Sample.KEYSPACE))
        .contains("Counters 6e6577 0000000000000001 = 5");
  }

  /** Damage that no checksum catches reaches the schema's readers and the store. */
  @ParameterizedTest
  @ValueSource(strings = {"1.0.12", "2.2.19", "3.11.19"})
  void damageAnywhereIsAProblemOrARefusalAndNeverACrash(String name) throws IOException {
    Sample sample = Sample.unpack(name, scratch);
    Map<Path, byte[]> originals = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(sample.nodes().get(0))) {
      for (Path data :
          paths.filter(path -> path.toString().matches("(?!.*/snapshots/).*Data.db")).toList()) {
        Damage.removeChecksums(data);
        originals.put(data, Files.readAllBytes(data));
      }
    }
    SplittableRandom random = new SplittableRandom(1);
    List<String> problems = new ArrayList<>();
    for (int round = 0; round < Integer.getInteger("import.rounds", 150) / 50; round++) {
      for (Map.Entry<Path, byte[]> file : originals.entrySet()) {
        boolean isSpared = file.getKey().toString().contains("/system") && random.nextInt(4) > 0;
        Files.write(
            file.getKey(), isSpared ? file.getValue() : Damage.spoil(file.getValue(), random));
      }
      Imported imported = sample.target();
      try {
        problems.addAll(imported.from(sample.nodes(), null).problems);
      } catch (MoveException refusal) {
        problems.add(refusal.getMessage());
      }
      Project.deleteTree(imported.directory);
    }
    assertThat(problems).isNotEmpty();
  }
}
