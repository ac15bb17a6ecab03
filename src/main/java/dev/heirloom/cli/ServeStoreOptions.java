package dev.heirloom.cli;

import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksBackend;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksSettings.Sync;
import dev.heirloom.server.Backend;
import dev.heirloom.server.PartitionerNames;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of {@code serve} that decide where the data is kept. */
@SuppressWarnings("NullAway.Init")
final class ServeStoreOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description = "The data directory, made if it is missing (default: ${DEFAULT-VALUE}).")
  Path directory = Path.of("heirloom-data");

  @Option(
      names = "--partitioner",
      paramLabel = "NAME",
      description =
          "murmur3 (default), random or byteordered. It is fixed when the directory is made.")
  String partitioner = "murmur3";

  @Option(
      names = "--sync",
      paramLabel = "WHEN",
      description =
          "always (default): a write is on the disk before it is acknowledged. periodic: within"
              + " ten seconds.")
  Sync sync = RocksSettings.DEFAULTS.sync();

  @Option(
      names = "--cache-mb",
      paramLabel = "MIB",
      description = "Memory outside the heap for data read from files (default: ${DEFAULT-VALUE}).")
  int cache = (int) (RocksSettings.DEFAULTS.cacheBytes() / ServeLimitOptions.MEBIBYTE);

  @Mixin GatewayOptions gateway;

  Backend open(Timestamps clock, @Nullable String datacenter) throws IOException {
    if (gateway.isChosen()) {
      refuse("has no effect with --cql", "--data", "--partitioner", "--sync", "--cache-mb");
      return gateway.open(datacenter);
    }
    // Clients would spread their rows over servers that share nothing.
    refuse("is only for gateways, which share their data: see --cql", "--peers");
    if (cache < 1) {
      throw new CommandFailure("--cache-mb must be at least 1");
    }
    long cacheBytes = (long) cache * ServeLimitOptions.MEBIBYTE;
    return new RocksBackend(directory, new RocksSettings(partitioner(), sync, cacheBytes), clock);
  }

  private void refuse(String reason, String... options) {
    for (String option : options) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new CommandFailure(option + " " + reason);
      }
    }
  }

  private Partitioner partitioner() {
    try {
      return PartitionerNames.parse(partitioner);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }
}
