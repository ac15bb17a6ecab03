package dev.heirloom.migrate.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.migrate.upgrade.FamilyStep.Action;
import dev.heirloom.shell.Scripts;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.Writer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class UpgradeCheckTest {
  private static final String FAMILIES =
      """
      create column family Carts with column_type = Super;
      create column family Cities with comparator = 'CompositeType(UTF8Type,UTF8Type)';
      create column family Users with comparator = UTF8Type
        and column_metadata = [{column_name: age, validation_class: LongType}];
      create column family Late with comparator = UTF8Type;
      create column family Emptied with comparator = UTF8Type
        and column_metadata = [{column_name: age, validation_class: LongType}];
      update column family Emptied with column_metadata = [];
      create column family Declaring with comparator = 'CompositeType(UTF8Type,UTF8Type)'
        and column_metadata = [{column_name: 'a:b', validation_class: LongType}];
      update column family Late with column_metadata = [{column_name: age, validation_class: LongType}];
      """;

  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void eachFamilyGetsItsStepInOrder(Release release) throws IOException {
    RealCassandra node = RealCassandra.shared(release);
    try (HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
      TestServer.enterNewKeyspace(client, "Checked");
      TestServer.run(client, FAMILIES);
      String table =
          """
          CREATE TABLE notes (id int PRIMARY KEY, body text)
            WITH compaction = {'class': 'DateTieredCompactionStrategy'};""";
      Scripts.runCql(client, new StringReader(table), Writer.nullWriter());

      UpgradeCheck check = new UpgradeCheck(client);

      assertThat(check.isSafe()).isFalse();
      assertThat(print(check))
          .containsSubsequence(
              "Checked.Carts super copy it out",
              "Checked.Cities composite nothing; NEVER",
              // Only 2.2 lets Thrift keep such a family.
              "Checked.Declaring " + (release == Release.V2_2 ? "composite copy" : "CQL3 table"),
              // Only 2.2 changes a family's kind with the columns that it declares.
              "Checked.Emptied " + (release == Release.V2_2 ? "dynamic nothing" : "static DROP"),
              "Checked.Late " + (release == Release.V2_2 ? "static DROP" : "dynamic nothing"),
              "Checked.Users static DROP COMPACT STORAGE",
              "Checked.notes CQL3 table nothing; the gateway serves it to CQL3 calls ONLY",
              "ALTER TABLE \"Checked\".\"notes\" WITH compaction",
              "--keyspace Checked --column-family Carts",
              "use Checked; drop column family Carts;",
              release == Release.V2_2 ? "Upgrade to Cassandra 3.11" : "nodetool upgradesstables",
              "Upgrade to Cassandra 5.0",
              "ALTER TABLE \"Checked\".\"Users\" DROP COMPACT STORAGE;",
              "--keyspace Checked --column-family Carts",
              "DO NOT UPGRADE YET");
    }
  }

  @Test
  void aClusterWithoutSuperFamiliesIsSafe() {
    try (TestServer server = new TestServer()) {
      server.family("LongType", "CounterColumnType");
      UpgradeCheck check = new UpgradeCheck(server.client());
      assertThat(check.isSafe()).isTrue();
      assertThat(print(check)).contains("Tools.F1 counter nothing").doesNotContain("heirloom copy");
    }
  }

  @Test
  void strategiesThatCassandra5LacksStandInTheWay() {
    try (TestServer server = new TestServer()) {
      TestServer.run(
          server.client(),
          """
          create keyspace Racks with placement_strategy = 'OldNetworkTopologyStrategy'
            and strategy_options = {replication_factor: 1};
          use Racks;
          create column family Log with compaction_strategy = 'DateTieredCompactionStrategy';
          """);

      UpgradeCheck check = new UpgradeCheck(server.client());

      assertThat(check.isSafe()).isFalse();
      assertThat(print(check))
          .containsSubsequence(
              "ALTER KEYSPACE \"Racks\" WITH replication",
              "ALTER TABLE \"Racks\".\"Log\" WITH compaction",
              "YET: Racks uses org.apache.cassandra.locator.OldNetworkTopologyStrategy",
              "YET: Racks.Log uses org.apache.cassandra.db.compaction.DateTiered");
    }
  }

  @Test
  void aCustomTypeStandsInTheWay() {
    CfDef family = new CfDef("K", "F").setComparator_type("com.example.ShoeSizeType");
    assertThat(FamilyStep.of(family, true).action()).isEqualTo(Action.REWRITE);
  }

  @Test
  void whatDependsOnTheDataGetsACaution() {
    CfDef family =
        new CfDef("K", "F")
            .setComparator_type("CompositeType(DateType,UTF8Type)")
            .setDefault_validation_class("CounterColumnType");
    assertThat(String.join("; ", FamilyStep.of(family, true).cautions()))
        .contains("before 1970", "read-only");
  }

  private static String print(UpgradeCheck check) {
    StringWriter text = new StringWriter();
    check.print(new PrintWriter(text));
    return text.toString().replaceAll(" +", " ");
  }
}
