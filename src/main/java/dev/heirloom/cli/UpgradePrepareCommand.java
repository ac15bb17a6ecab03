package dev.heirloom.cli;

import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.gateway.KeyspacePreparation;
import dev.heirloom.model.RequestException;
import java.io.IOException;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code heirloom upgrade-prepare}. */
@Command(
    name = "upgrade-prepare",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Prepare a keyspace for Cassandra 5.0, while gateways go on serving it.",
      "It prints its plan, and carries it out only with --apply. It may be stopped and run again."
    },
    footer = "%nExample:%n  heirloom upgrade-prepare --cql 127.0.0.1 --keyspace Shop --apply")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class UpgradePrepareCommand extends Subcommand {
  @Mixin GatewayOptions cluster;

  @Option(
      names = {"-k", "--keyspace"},
      paramLabel = "NAME",
      required = true,
      description = "The keyspace.")
  String keyspace;

  @Option(names = "--apply", description = "Carry the plan out.")
  boolean apply;

  @Override
  void run() throws IOException {
    if (!cluster.isChosen()) {
      throw new CommandFailure("name some of Cassandra's nodes with --cql");
    }
    try (GatewayStore store = cluster.connect()) {
      prepare(new KeyspacePreparation(store, keyspace, this::say));
    }
  }

  private void prepare(KeyspacePreparation preparation) {
    List<String> plan = preparation.plan();
    List<String> leftOut = preparation.leftOut();
    plan.forEach(this::say);
    leftOut.forEach(family -> say("CANNOT PREPARE " + family));
    if (!plan.isEmpty()) {
      say(
          "Every client must use a gateway by now: the nodes' own Thrift ports stop serving these families.");
      if (!apply) {
        say("Nothing was changed. Run this again with --apply to carry the plan out.");
        failUnless(leftOut.isEmpty());
        return;
      }
      try {
        preparation.run();
      } catch (RequestException e) {
        throw new CommandFailure(
            "stopped before the end, and goes on from there when run again: " + e.getMessage());
      }
    }
    if (!leftOut.isEmpty()) {
      throw new CommandFailure(
          "some families cannot be prepared; heirloom upgrade-check says what to do with them");
    }
    say(keyspace + " is ready for the upgrade.");
  }

  private void say(String line) {
    out().println(line);
    out().flush();
  }
}
