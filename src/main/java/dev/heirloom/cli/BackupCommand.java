package dev.heirloom.cli;

import dev.heirloom.rocks.Generations;
import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heirloom backup}. */
@Command(
    name = "backup",
    description = "Copy a data directory as it is at one moment, while it is served or not.",
    footer = {
      "%nExample:",
      "  heirloom backup heirloom-data /backups/nightly --keep 7",
      "  heirloom backup heirloom-data /backups/monday"
    })
@SuppressWarnings("NullAway.Init")
final class BackupCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "DIR", description = "The data directory.")
  Path directory;

  @Parameters(
      index = "1",
      paramLabel = "TARGET",
      description = "A new or empty directory, or one that holds generations.")
  Path target;

  @Option(
      names = "--keep",
      paramLabel = "N",
      description =
          "Add a generation to TARGET, copying only what changed, and keep the newest N. Without"
              + " this, a new TARGET becomes a data directory.")
  @Nullable Integer keep;

  @Override
  void run() throws IOException {
    if (keep != null && keep < 1) {
      throw new CommandFailure("--keep must be at least 1");
    }
    Generations generations = new Generations(target);
    if (keep == null && !generations.exists()) {
      RocksMaintenance.backup(directory, target);
      out().println("Copied " + directory + " to " + target);
    } else {
      Generations.Added added =
          RocksMaintenance.backup(directory, generations, keep == null ? Integer.MAX_VALUE : keep);
      printf(
          "Added generation %s to %s. Bytes: %s, of which copied: %s. Generations deleted: %s%n",
          added.generation().number(),
          target,
          added.generation().bytes(),
          added.copiedBytes(),
          added.pruned());
    }
  }
}
