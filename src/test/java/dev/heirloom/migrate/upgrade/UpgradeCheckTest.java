package dev.heirloom.migrate.upgrade;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.gateway.ClusterSurvey;
import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.migrate.upgrade.FamilyStep.Action;
import dev.heirloom.shell.Scripts;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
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
      create column family Lines with column_type = Super and subcomparator = UTF8Type
        and column_metadata = [{column_name: price, validation_class: LongType}];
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
              "Checked.Carts super upgrade-prepare moves it",
              "Checked.Cities composite nothing; NEVER",
              "a gateway refuses: cas that expects no row",
              // Only 2.2 lets Thrift keep such a family.
              "Checked.Declaring " + (release == Release.V2_2 ? "composite copy" : "CQL3 table"),
              // Only 2.2 changes a family's kind with the columns that it declares.
              "Checked.Emptied "
                  + (release == Release.V2_2 ? "dynamic nothing" : "static upgrade-prepare"),
              "Checked.Late "
                  + (release == Release.V2_2 ? "static upgrade-prepare" : "dynamic nothing"),
              "Checked.Lines super copy it out",
              "Checked.Users static upgrade-prepare drops its compact storage",
              "Checked.notes CQL3 table nothing",
              "a gateway refuses: get_slice",
              "ALTER TABLE \"Checked\".\"notes\" WITH compaction",
              "--keyspace Checked --column-family Lines",
              (release == Release.V2_2 ? "[NOT YET]" : "[done]") + " Upgrade to Cassandra 3.11",
              "[NOT YET] Start the gateways",
              "batch_size_fail_threshold_in_kb: 16384",
              "[NOT YET] Prepare the keyspaces",
              "enable_drop_compact_storage: true",
              "--keyspace Checked --apply",
              "[NOT YET] Upgrade one node at a time to 4.1",
              "DO NOT UPGRADE");
      if (release == Release.V3_11) {
        try (GatewayStore gateway = GatewayStore.connect(TestGateway.settingsFor(node))) {
          assertThat(print(new UpgradeCheck(ClusterSurvey.of(gateway), "db1")))
              .containsSubsequence(
                  "Checked.Carts super upgrade-prepare",
                  "Checked.Cities composite nothing; NEVER",
                  "Checked.Lines not served copy it out",
                  "Checked.Users static upgrade-prepare",
                  "Checked.notes CQL3 table",
                  "Checked.notes uses",
                  "DO NOT UPGRADE");
        }
      }
    }
  }

  @Test
  void a22ClusterMustFirstReach311() {
    try (TestServer server = new TestServer()) {
      server.family("LongType", "CounterColumnType");
      UpgradeCheck check = new UpgradeCheck(server.client());
      assertThat(check.isSafe()).isFalse();
      assertThat(print(check))
          .contains("Tools.F1 counter nothing", "[safe now] Upgrade to Cassandra 3.11")
          .doesNotContain("heirloom copy");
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
              "Racks uses org.apache.cassandra.locator.OldNetworkTopologyStrategy",
              "Racks.Log uses org.apache.cassandra.db.compaction.DateTiered");
    }
  }

  @Test
  void aReleaseWithoutIsDenseIsJudgedByItsColumns() throws IOException {
    try (RealCassandra node = RealCassandra.builder(Release.V1_2).start();
        HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
      client.run(thrift -> Shop.create(thrift, "Old", 1));

      assertThat(print(new UpgradeCheck(client)))
          .containsSubsequence(
              "1.2.19",
              "Old.Events dynamic nothing",
              "Old.Orders super upgrade-prepare",
              "Old.Users static upgrade-prepare");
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
    FamilyStep step = FamilyStep.of(family, true);
    assertThat(step.cautions()).singleElement().asString().contains("before 1970");
    assertThat(step.refusals()).contains("add and remove_counter on a name that lacks components");
  }

  private static String print(UpgradeCheck check) {
    StringWriter text = new StringWriter();
    check.print(new PrintWriter(text));
    return text.toString().replaceAll(" +", " ");
  }
}
