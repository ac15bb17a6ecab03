package dev.heirloom.migrate.copy;

import static dev.heirloom.client.TestServer.dump;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.WriteBatch;
import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Relay;
import dev.heirloom.client.Row;
import dev.heirloom.client.TestServer;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeyspaceCopyTest {
  @AutoClose static final TestServer SOURCE = new TestServer();

  @AutoClose
  static final TestServer TARGET = new TestServer(Heirloom.builder().partitioner("random"));

  @ParameterizedTest
  @ValueSource(strings = {"murmur3", "random", "byteordered"})
  void everyRowAndEveryCellOfAWideOneIsCopiedOnce(String partitioner) {
    try (TestServer source = new TestServer(Heirloom.builder().partitioner(partitioner));
        TestServer target = new TestServer()) {
      ColumnFamily family = source.family("BytesType", "LongType", "BytesType", "");
      WriteBatch batch = new WriteBatch(family.definition());
      for (int i = 0; i < 2_560; i++) {
        Bytes key = i < 256 ? Bytes.wrap(new byte[] {(byte) i}) : Bytes.ofUtf8("wide");
        batch.add(new Address(key, null, Bytes.ofLong(i)), Bytes.ofInt(i), i, 0);
      }
      batch.send(source.client());
      Copier copy =
          new Copier(source.settings(), target.settings(), "--threads=3", "--allow-reordering");

      assertThat(copy.run()).startsWith("F1: 2560 cells in 257 rows\n");
      assertThat(dump(target.client().family("F1"))).isEqualTo(dump(family));
      assertThat(copy.differences()).isEmpty();
    }
  }

  @Test
  void cellsKeepTheirTimestampsAndGoOnExpiring() {
    ColumnFamily family = SOURCE.superFamily("LongType", "UTF8Type");
    family.row("k").superColumn("s").put(1, "stays");
    family.row("k").superColumn("s").put(2, "expires", Duration.ofHours(1));

    copy(family, TARGET.settings());

    List<Cell> copied = onTarget(family).row("k").superColumn("s").slice().stream().toList();
    assertThat(copied)
        .usingRecursiveFieldByFieldElementComparatorOnFields("timestamp")
        .isEqualTo(family.row("k").superColumn("s").slice().stream().toList());
    assertThat(copied).map(Cell::toString).containsExactly("1 = stays", "2 = expires");
    assertThat(copied.get(0).ttl()).isZero();
    assertThat(copied.get(1).ttl()).isBetween(3_500, 3_600);
  }

  @Test
  void aCopyThatBrokeOffDoublesNoCounterWhenRunAgain() throws IOException {
    ColumnFamily family = SOURCE.superFamily("UTF8Type", "CounterColumnType");
    for (int i = 0; i < 10; i++) {
      family.row("k" + i).superColumn("s" + i % 2).add("c", i);
    }
    try (Relay relay = new Relay(TARGET.settings(), "batch_mutate", 3)) {
      assertThatThrownBy(() -> copy(family, relay.settings())).hasMessageContaining("was lost");
    }
    copy(family, TARGET.settings());
    family.row("k1").superColumn("s1").add("c", -5);
    copy(family, TARGET.settings());

    assertThat(dump(onTarget(family))).hasSize(10).isEqualTo(dump(family));
  }

  @Test
  void verifyingNamesWhatDiffers() {
    ColumnFamily family = SOURCE.family("UTF8Type", "UTF8Type");
    String name = family.definition().name();
    Copier copy = of(family, TARGET.settings());
    assertThat(copy.differences())
        .containsExactly(name + ": the family is missing from the target");
    List.of("a", "b", "c", "d").forEach(column -> family.row("k").put(column, "old"));
    copy(family, TARGET.settings());

    Row changed = onTarget(family).row("k");
    changed.put("a", "new\n");
    changed.put("b", "old");
    changed.delete("c");
    onTarget(family).row("extra").put("e", "");

    assertThat(copy.differences())
        .map(line -> line.replace(name, "F").replaceAll("\\d{16}", "T"))
        .containsExactly(
            "F['extra']['e']: only on the target",
            "F['k']['a']: value 'old' on the source, 'new<U+000A>' on the target",
            "F['k']['b']: timestamp T on the source, T on the target",
            "F['k']['c']: missing from the target");
  }

  @Test
  void aDefaultTtlIsNotForcedOnPermanentCells() {
    ColumnFamily family = SOURCE.family("UTF8Type", "UTF8Type");
    family.row("k").put("a", "permanent");
    String update =
        "update column family " + family.definition().name() + " with default_time_to_live = ";
    TestServer.run(SOURCE.client(), update + "60;");
    assertThatThrownBy(() -> copy(family, TARGET.settings()))
        .hasMessageContaining("default_time_to_live");

    TestServer.run(TARGET.client(), update + "0;");
    copy(family, TARGET.settings());
    assertThat(onTarget(family).row("k").get("a").orElseThrow().ttl()).isZero();
  }

  @Test
  void aFamilyThatSortsDifferentlyIsRefused() {
    ColumnFamily family = SOURCE.family("UTF8Type", "UTF8Type");
    TestServer.run(TARGET.client(), "create column family " + family.definition().name() + ";");
    assertThatThrownBy(() -> copy(family, TARGET.settings()))
        .hasMessageContaining("differs in its comparators");
    assertThatThrownBy(() -> copy(family, SOURCE.settings())).hasMessageContaining("are both");
  }

  @Test
  void aServersOwnKeyspaceIsRefused() {
    assertThatThrownBy(
            () -> new Copier(SOURCE.settings().withKeyspace("system"), TARGET.settings()).run())
        .hasMessageContaining("cannot be copied");
  }

  @Test
  void superFamiliesAreRescuedFromCassandra() {
    RealCassandra node = RealCassandra.shared(Release.V3_11);
    try (HeirloomClient old = HeirloomClient.connect(node.host(), node.thriftPort());
        HeirloomClient rescued = HeirloomClient.connect(TARGET.settings())) {
      TestServer.enterNewKeyspace(old, "Rescue");
      TestServer.run(
          old,
          """
          create column family Carts with column_type = Super and subcomparator = LongType;
          set Carts['01']['02'][3] = '04';
          """);
      Copier copy = new Copier(old.settings(), TARGET.settings());
      copy.run();

      rescued.use("Rescue");
      assertThat(dump(rescued.family("Carts"))).containsExactly("01/02 = [3 = 04]");
      assertThat(copy.differences()).isEmpty();
    }
  }

  @Test
  void orderedKeysAreNotShuffledUnasked() {
    try (TestServer ordered = new TestServer(Heirloom.builder().partitioner("byteordered"))) {
      assertThatThrownBy(() -> new Copier(ordered.settings(), TARGET.settings()).run())
          .hasMessageContaining("--allow-reordering");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"murmur3", "random"})
  void pruningRemovesWhatTheSourceNoLongerHas(String partitioner) {
    try (TestServer target = new TestServer(Heirloom.builder().partitioner(partitioner))) {
      for (String values : List.of("LongType", "CounterColumnType")) {
        ColumnFamily family = SOURCE.superFamily("UTF8Type", values);
        for (String path : List.of("a s 1", "a s 2", "a t 1", "b s 1")) {
          String[] parts = path.split(" ", -1);
          Row row = family.row(parts[0]).superColumn(parts[1]);
          if (family.definition().isCounter()) {
            row.add(parts[2], 7);
          } else {
            row.put(parts[2], 7);
          }
        }
        Copier copy = of(family, target.settings());
        copy.run();
        family.row("a").superColumn("s").delete("2");
        family.row("a").delete("t");
        family.row("b").deleteAll();

        copy.run();
        assertThat(copy.differences()).hasSize(3);
        assertThat(copy.run("--prune")).contains("3 removed from the target");
        assertThat(dump(target.client().family(family.definition().name())))
            .containsExactly("a/s = [1 = 7]");
      }
    }
  }

  @Test
  void anInterruptedCopyGoesOnWhereItStopped(@TempDir Path scratch) throws IOException {
    ColumnFamily family = SOURCE.family("UTF8Type", "CounterColumnType");
    IntStream.range(0, 200).forEach(i -> family.row("k" + i).add("c", i));
    Path state = scratch.resolve("state");
    try (Relay relay = new Relay(TARGET.settings(), "batch_mutate", 40)) {
      Copier copy = of(family, relay.settings());
      assertThatThrownBy(() -> copy.run("--state=" + state)).hasMessageContaining("unfinished");
      byte[] interrupted = Files.readAllBytes(state);

      assertThat(copy.run("--state=" + state))
          .contains("Going on")
          .containsPattern(": \\d\\d cells");
      assertThat(state).doesNotExist();
      assertThat(dump(onTarget(family))).isEqualTo(dump(family));

      TARGET.client().run(thrift -> thrift.truncate(family.definition().name()));
      Files.write(state, interrupted);
      assertThat(copy.run("--state=" + state)).contains(": 200 cells");
    }
  }

  private static Copier of(ColumnFamily family, ConnectionSettings to) {
    return new Copier(
        SOURCE.settings(), to, "--column-family=" + family.definition().name(), "--threads=1");
  }

  private static void copy(ColumnFamily family, ConnectionSettings to) {
    of(family, to).run("--restart");
  }

  private static ColumnFamily onTarget(ColumnFamily family) {
    return TARGET.client().family(family.definition().name());
  }
}
