package dev.heirloom.cli;

import dev.heirloom.rocks.Generations;
import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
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

  @Parameters(paramLabel = "DIR", description = "A data directory, or a backup.")
  Path directory;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    Generations generations = new Generations(directory);
    if (generations.exists()) {
      failOn(generations.check(), "restore another generation, and take a new backup");
      out.println(directory + " is sound. Generations: " + generations.numbers().size());
      return ExitCode.OK;
    }
    RocksMaintenance.Report report = RocksMaintenance.check(directory);
    failOn(report.problems(), RocksMaintenance.remedyFor(directory));
    out.printf(
        "%s is sound. Column families: %s, rows: %s, cells: %s, index entries: %s%n",
        directory, report.tables(), report.rows(), report.cells(), report.indexEntries());
    return ExitCode.OK;
  }

  private void failOn(List<String> problems, String remedy) {
    if (!problems.isEmpty()) {
      problems.forEach(spec.commandLine().getOut()::println);
      throw new CommandFailure(directory + " is damaged, so " + remedy);
    }
  }
}
