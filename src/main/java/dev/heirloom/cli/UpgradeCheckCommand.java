package dev.heirloom.cli;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.gateway.ClusterSurvey;
import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.migrate.upgrade.UpgradeCheck;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code heirloom upgrade-check}. */
@Command(
    name = "upgrade-check",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Say which steps of a cluster's upgrade to Cassandra 5.0 are safe yet.",
      "It asks a node's Thrift port, or with --cql all nodes of a cluster that runs 3.11 or later.",
      "It checks every keyspace, changes nothing, and exits with 1 if an upgrade would do harm."
    },
    footer =
        "%nExamples:%n  heirloom upgrade-check --host 127.0.0.1 --port 9160%n  heirloom upgrade-check --cql 127.0.0.1")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class UpgradeCheckCommand extends Subcommand {
  @Mixin ConnectionOptions connection;
  @Mixin GatewayOptions cluster;

  @Override
  void run() throws IOException {
    UpgradeCheck check = cluster.isChosen() ? checkThroughCql() : checkThroughThrift();
    check.print(out());
    failUnless(check.isSafe());
  }

  private UpgradeCheck checkThroughThrift() {
    try (HeirloomClient client = connection.connect()) {
      return new UpgradeCheck(client);
    }
  }

  private UpgradeCheck checkThroughCql() throws IOException {
    try (GatewayStore store = cluster.connect()) {
      return new UpgradeCheck(ClusterSurvey.of(store), cluster.nodes.get(0).getHostString());
    }
  }
}
