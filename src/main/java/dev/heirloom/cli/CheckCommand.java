package dev.heirloom.cli;

import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code heirloom check}. */
@Command(
    name = "check",
    description = "Verify the checksums, order and indexes of a backup or a stopped server's data.",
    footer = "%nExample:%n  heirloom check /backups/monday")
@SuppressWarnings("NullAway.Init")
final class CheckCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(paramLabel = "DIR", description = "The data directory.")
  Path directory;

  @Override
  public Integer call() throws IOException {
    RocksMaintenance.Report report = RocksMaintenance.check(directory);
    PrintWriter out = spec.commandLine().getOut();
    if (!report.problems().isEmpty()) {
      report.problems().forEach(out::println);
      throw new CommandFailure(directory + " is damaged: restore it from a backup");
    }
    out.printf(
        "%s is sound. Column families: %s, rows: %s, cells: %s, index entries: %s%n",
        directory, report.tables(), report.rows(), report.cells(), report.indexEntries());
    return ExitCode.OK;
  }
}
