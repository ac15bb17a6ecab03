package dev.heirloom.cli;

import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code heirloom compact}. */
@Command(
    name = "compact",
    description = "Rewrite a backup or a stopped server's data, so that it takes the least space.",
    footer = "%nExample:%n  heirloom compact /backups/monday")
@SuppressWarnings("NullAway.Init")
final class CompactCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "The data directory.")
  Path directory;

  @Override
  void run() throws IOException {
    RocksMaintenance.compact(directory);
  }
}
