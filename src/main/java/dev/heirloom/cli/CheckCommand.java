package dev.heirloom.cli;

import dev.heirloom.rocks.Generations;
import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code heirloom check}. */
@Command(
    name = "check",
    description = "Verify the checksums, order and indexes of a backup or a stopped server's data.",
    footer = "%nExample:%n  heirloom check /backups/monday")
@SuppressWarnings("NullAway.Init")
final class CheckCommand extends Subcommand {
  @Parameters(paramLabel = "DIR", description = "A data directory, or a backup.")
  Path directory;

  @Override
  void run() throws IOException {
    check(directory, out());
  }

  static void check(Path directory, PrintWriter out) throws IOException {
    Generations generations = new Generations(directory);
    if (generations.exists()) {
      failOn(generations.check(), out, directory + " is damaged, so take a new backup");
      out.println(directory + " is sound. Generations: " + generations.numbers().size());
      return;
    }
    RocksMaintenance.Report report = RocksMaintenance.check(directory);
    String remedy = RocksMaintenance.remedyFor(directory);
    failOn(report.problems(), out, directory + " is damaged, so " + remedy);
    out.printf(
        "%s is sound. Column families: %s, rows: %s, cells: %s, index entries: %s%n",
        directory, report.tables(), report.rows(), report.cells(), report.indexEntries());
  }

  private static void failOn(List<String> problems, PrintWriter out, String message) {
    if (!problems.isEmpty()) {
      problems.forEach(out::println);
      throw new CommandFailure(message);
    }
  }
}
