package dev.heirloom.cli;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.migrate.upgrade.UpgradeCheck;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code heirloom upgrade-check}. */
@Command(
    name = "upgrade-check",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Say what a Cassandra 2.x or 3.x cluster needs before an upgrade to 5.0.",
      "It checks every keyspace, changes nothing, and exits with 1 if an upgrade would do harm."
    },
    footer = "%nExample:%n  heirloom upgrade-check --host 127.0.0.1 --port 9160")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class UpgradeCheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;
  @Mixin ConnectionOptions connection;

  @Override
  public Integer call() {
    try (HeirloomClient client = connection.connect()) {
      UpgradeCheck check = new UpgradeCheck(client);
      check.print(spec.commandLine().getOut());
      return check.isSafe() ? ExitCode.OK : ExitCode.SOFTWARE;
    }
  }
}
