package dev.heirloom.cli;

import dev.heirloom.rocks.Salvage;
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

/** {@code heirloom salvage}. */
@Command(
    name = "salvage",
    description = "Save what is sound in a damaged data directory, and say what is not.",
    footer = "%nExample:%n  heirloom salvage heirloom-data saved-data")
@SuppressWarnings("NullAway.Init")
final class SalvageCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Parameters(index = "0", paramLabel = "DIR", description = "The damaged one, which is only read.")
  Path directory;

  @Parameters(index = "1", paramLabel = "NEW_DIR", description = "A new or empty directory.")
  Path target;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    List<String> losses = Salvage.run(directory, target);
    losses.forEach(out::println);
    CheckCommand.check(target, out);
    if (!losses.isEmpty()) {
      throw new CommandFailure(target + " can be served, but may lack what is listed above");
    }
    out.println("Nothing was lost.");
    return ExitCode.OK;
  }
}
