package dev.heirloom.cli;

import dev.heirloom.rocks.Generations;
import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heirloom restore}. */
@Command(
    name = "restore",
    description = "Make a data directory from a backup, which is only read.",
    footer = {
      "%nExample:",
      "  heirloom restore /backups/nightly --list",
      "  heirloom restore /backups/nightly heirloom-data --generation 12"
    })
@SuppressWarnings("NullAway.Init")
final class RestoreCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "BACKUP", description = "What `heirloom backup` wrote.")
  Path backup;

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "DIR",
      description = "A new or empty directory.")
  @Nullable Path directory;

  @Option(names = "--generation", paramLabel = "N", description = "Default: the newest.")
  @Nullable Integer generation;

  @Option(names = "--list", description = "List the generations, instead of restoring one.")
  boolean list;

  @Override
  void run() throws IOException {
    require(list == (directory == null), "Give either DIR or --list.");
    Generations generations = new Generations(backup);
    if (directory == null) {
      generations.describe().forEach(out()::println);
    } else if (generation == null && !generations.exists()) {
      RocksMaintenance.restore(backup, directory);
      out().println("Restored " + backup + " to " + directory);
    } else {
      Generations.Generation restored =
          generations.restore(generation == null ? generations.newest() : generation, directory);
      printf(
          "Restored generation %s, taken at %s, to %s%n",
          restored.number(), restored.taken(), directory);
    }
  }
}
