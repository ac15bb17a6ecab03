package dev.heirloom.cli;

import dev.heirloom.rocks.Salvage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code heirloom salvage}. */
@Command(
    name = "salvage",
    description = "Save what is sound in a damaged data directory, and say what is not.",
    footer = "%nExample:%n  heirloom salvage heirloom-data saved-data")
@SuppressWarnings("NullAway.Init")
final class SalvageCommand extends Subcommand {
  @Parameters(index = "0", paramLabel = "DIR", description = "The damaged one, which is only read.")
  Path directory;

  @Parameters(index = "1", paramLabel = "NEW_DIR", description = "A new or empty directory.")
  Path target;

  @Override
  void run() throws IOException {
    List<String> losses = Salvage.run(directory, target);
    losses.forEach(out()::println);
    CheckCommand.check(target, out());
    if (!losses.isEmpty()) {
      throw new CommandFailure(target + " can be served, but may lack what is listed above");
    }
    out().println("Nothing was lost.");
  }
}
