package dev.heirloom.migrate.copy;

import static dev.heirloom.client.TestServer.KEYSPACE;
import static dev.heirloom.client.TestServer.dump;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.client.Relay;
import dev.heirloom.client.Row;
import dev.heirloom.client.TestServer;
import dev.heirloom.client.bulk.WriteBatch;
import dev.heirloom.client.bulk.WriteBatch.Address;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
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
      KeyspaceCopy copy = new KeyspaceCopy(source.settings(), target.settings(), KEYSPACE, null, 3);

      List<Tally> tallies = new ArrayList<>();
      copy.copy(Progress.NONE, tallies::add);

      assertThat(tallies)
          .map(tally -> tally.rows() + "/" + tally.cells())
          .containsExactly("257/2560");
      assertThat(dump(target.client().family("F1"))).isEqualTo(dump(family));
      assertThat(differences(copy)).isEmpty();
    }
  }

  @Test
  void cellsKeepTheirTimestampsAndGoOnExpiring() {
    ColumnFamily family = SOURCE.superFamily("LongType", "UTF8Type");
    family.row("k").superColumn("s").put(1, "stays");
    family.row("k").superColumn("s").put(2, "expires", Duration.ofHours(1));

    copy(family, TARGET.settings());

    List<Cell> copied = onTarget(family).row("k").superColumn("s").slice().stream().toList();
    assertThat(copied).isEqualTo(family.row("k").superColumn("s").slice().stream().toList());
    assertThat(copied).map(Cell::ttl).containsExactly(0, 3_600);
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
    KeyspaceCopy copy = of(family, TARGET.settings());
    assertThat(differences(copy)).containsExactly(name + ": the family is missing from the target");
    List.of("a", "b", "c", "d").forEach(column -> family.row("k").put(column, "old"));
    copy(family, TARGET.settings());

    Row changed = onTarget(family).row("k");
    changed.put("a", "new\n");
    changed.put("b", "old");
    changed.delete("c");
    onTarget(family).row("extra").put("e", "");

    assertThat(differences(copy))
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
            () -> new KeyspaceCopy(SOURCE.settings(), TARGET.settings(), "system", null, 1))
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
      KeyspaceCopy copy = new KeyspaceCopy(old.settings(), TARGET.settings(), "Rescue", null, 4);
      copy.copy(Progress.NONE, tally -> {});

      rescued.use("Rescue");
      assertThat(dump(rescued.family("Carts"))).containsExactly("01/02 = [3 = 04]");
      assertThat(differences(copy)).isEmpty();
    }
  }

  private static KeyspaceCopy of(ColumnFamily family, ConnectionSettings to) {
    return new KeyspaceCopy(SOURCE.settings(), to, KEYSPACE, family.definition().name(), 1);
  }

  private static void copy(ColumnFamily family, ConnectionSettings to) {
    of(family, to).copy(Progress.NONE, tally -> {});
  }

  private static ColumnFamily onTarget(ColumnFamily family) {
    return TARGET.client().family(family.definition().name());
  }

  private static List<String> differences(KeyspaceCopy copy) {
    List<String> differences = new ArrayList<>();
    copy.verify(Progress.NONE, tally -> differences.addAll(tally.firstDifferences()));
    return differences;
  }
}
