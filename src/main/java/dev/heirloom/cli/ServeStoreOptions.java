package dev.heirloom.cli;

import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksBackend;
import dev.heirloom.rocks.RocksMaintenance;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksSettings.Sync;
import dev.heirloom.server.Backend;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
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
          "For a new directory: murmur3 (default), random, byteordered or orderpreserving. An"
              + " existing one knows its own.")
  @Nullable String partitioner;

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

  @Option(
      names = "--keep-dropped-hours",
      paramLabel = "HOURS",
      description =
          "How long `heirloom kept` can undo a truncate or a drop (default: ${DEFAULT-VALUE}).")
  int keepHours = 24;

  @Mixin GatewayOptions gateway;

  Backend open(Timestamps clock, @Nullable String datacenter) throws IOException {
    if (gateway.isChosen()) {
      refuse(
          "has no effect with --cql",
          "--data",
          "--partitioner",
          "--sync",
          "--cache-mb",
          "--keep-dropped-hours");
      return gateway.open(datacenter);
    }
    // Clients would spread their rows over servers that share nothing.
    refuse("is only for gateways, which share their data: see --cql", "--peers");
    if (cache < 1) {
      throw new CommandFailure("--cache-mb must be at least 1");
    }
    if (keepHours < 0) {
      throw new CommandFailure("--keep-dropped-hours must be at least 0");
    }
    RocksSettings settings =
        new RocksSettings(
            partitioner(),
            sync,
            (long) cache * ServeLimitOptions.MEBIBYTE,
            Duration.ofHours(keepHours));
    boolean isNew = !RocksMaintenance.holdsStore(directory);
    Backend backend = new RocksBackend(directory, settings, clock);
    if (isNew) {
      LoggerFactory.getLogger(ServeStoreOptions.class)
          .info(
              "There was no data in {}, so this is a new, empty store", directory.toAbsolutePath());
    }
    return backend;
  }

  private void refuse(String reason, String... options) {
    for (String option : options) {
      if (command.commandLine().getParseResult().hasMatchedOption(option)) {
        throw new CommandFailure(option + " " + reason);
      }
    }
  }

  private Partitioner partitioner() throws IOException {
    if (partitioner == null) {
      return RocksSettings.DEFAULTS.withPartitionerOf(directory).partitioner();
    }
    try {
      return Partitioner.named(partitioner);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }
}
