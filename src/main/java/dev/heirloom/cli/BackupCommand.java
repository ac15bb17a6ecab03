package dev.heirloom.cli;

import dev.heirloom.rocks.BackupSocket;
import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code heirloom backup}. */
@Command(
    name = "backup",
    description = "Copy a data directory as it is at one moment, while it is served or not.",
    footer = {
      "%nExample:",
      "  heirloom backup heirloom-data /backups/monday",
      "  heirloom serve --data /backups/monday"
    })
@SuppressWarnings("NullAway.Init")
final class BackupCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "DIR", description = "The data directory.")
  Path directory;

  @Parameters(index = "1", paramLabel = "COPY", description = "A new or empty directory.")
  Path copy;

  @Override
  public Integer call() throws IOException {
    if (!BackupSocket.ask(directory, copy)) {
      RocksMaintenance.backup(directory, copy);
    }
    spec.commandLine().getOut().println("Copied " + directory + " to " + copy);
    return ExitCode.OK;
  }
}
