package dev.heirloom.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnRange;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Row;
import dev.heirloom.csv.CsvMapping;
import dev.heirloom.testing.Ports;
import dev.heirloom.testkit.SetUpFile;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.KsDef;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class HeirloomExtensionTest {
  @RegisterExtension
  static final HeirloomExtension HEIRLOOM =
      HeirloomExtension.create()
          .script(Path.of("cli/tutorial.cli"))
          .script("dev/heirloom/junit/notes.cql")
          .csv(
              "dev/heirloom/junit/cities.csv",
              "CountryStateCity",
              new CsvMapping().rowKey("ALL").name("country", "state", "city").value("timezone"));

  private static final List<Integer> PORTS_OF_SINGLE_TESTS = new ArrayList<>();
  private static HeirloomClient application;

  @BeforeAll
  static void connectOnce() {
    application = HeirloomClient.connect(HEIRLOOM.host(), HEIRLOOM.port());
    application.use("Tutorial");
  }

  @AfterAll
  static void serversOfSingleTestsHaveStopped() {
    application.close();
    assertThat(PORTS_OF_SINGLE_TESTS).noneMatch(port -> Ports.isListening("127.0.0.1", port));
  }

  @Test
  void setsUpFromScriptsAndCsv() {
    assertThat(cities().slice(ColumnRange.prefix("US", "TX")))
        .extracting(Cell::nameText)
        .containsExactly("US:TX:Austin", "US:TX:El Paso");
    assertThat(notes().get("greeting").orElseThrow().valueText()).isEqualTo("grüß dich");
  }

  @RepeatedTest(2)
  void eachTestStartsAfreshAndConnectionsLast() {
    assertThat(application.family("CountryStateCity").row("ALL").slice()).hasSize(3);
    cities().deleteAll();
    KsDef extra = new KsDef("Extra", "SimpleStrategy", List.of());
    extra.setStrategy_options(Map.of("replication_factor", "1"));
    HEIRLOOM.client().call(thrift -> thrift.system_add_keyspace(extra));
    HEIRLOOM.client().close();
  }

  @RepeatedTest(2)
  void movingTheClockExpiresCellsAndDoesNotOutdateClientsWrites() {
    notes().put("greeting", "hello", Duration.ofDays(2));
    HEIRLOOM.advanceClock(Duration.ofDays(1));
    assertThat(notes().get("greeting").orElseThrow().valueText()).isEqualTo("hello");
    HEIRLOOM.advanceClock(Duration.ofDays(1));
    assertThat(notes().get("greeting")).isEmpty();
    SetUpFile.resource("dev/heirloom/junit/notes.cql").asScript().accept(HEIRLOOM.client());
    notes().put("greeting", "later");
    assertThat(notes().get("greeting").orElseThrow().valueText()).isEqualTo("later");
  }

  @Test
  void aFailedStepNamesItsFileAndTheCause(@TempDir Path directory) throws Exception {
    Path script = Files.writeString(directory.resolve("bad.cli"), "use Tutorial;\nuse Nowhere;\n");
    assertThatThrownBy(() -> SetUpFile.of(script).asScript().accept(HEIRLOOM.client()))
        .hasMessageContainingAll("bad.cli", "line 2", "Nowhere");
    assertThatThrownBy(() -> SetUpFile.resource("none.cli").asScript().accept(HEIRLOOM.client()))
        .hasMessage("Cannot set Heirloom up from none.cli: it is not on the class path");
  }

  @Test
  void misuseIsExplained() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HeirloomExtension.create().script("schema.txt"))
        .withMessageContaining(".cli or .cql");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> HEIRLOOM.advanceClock(Duration.ofSeconds(-1)));
    assertThatIllegalStateException()
        .isThrownBy(HeirloomExtension.create()::port)
        .withMessageContaining("@RegisterExtension");
  }

  @Nested
  class InAnInstanceField {
    @RegisterExtension
    final HeirloomExtension own =
        HeirloomExtension.create().clusterName("Own").partitioner("byteordered");

    @Test
    void aTestHasItsOwnServerBesideThatOfTheClass() {
      PORTS_OF_SINGLE_TESTS.add(own.port());
      assertThat(own.client().call(Cassandra.Iface::describe_cluster_name)).isEqualTo("Own");
      assertThat(own.client().call(Cassandra.Iface::describe_partitioner)).contains("ByteOrdered");
      assertThat(application.family("CountryStateCity").row("ALL").slice()).hasSize(3);
    }
  }

  private static Row cities() {
    return HEIRLOOM.client().family("CountryStateCity").row("ALL");
  }

  private static Row notes() {
    return HEIRLOOM.client().family("notes").row("k");
  }
}
