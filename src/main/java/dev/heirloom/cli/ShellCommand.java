package dev.heirloom.cli;

import dev.heirloom.shell.classic.ClassicInterpreter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code heirloom shell}. */
@Command(
    name = "shell",
    description = "Run cassandra-cli's statements, at a terminal or from a script.",
    footer = "%nExample:%n  heirloom shell -h 127.0.0.1 -p 9160 -f cli/tutorial.cli")
final class ShellCommand extends Subcommand {
  @Mixin ShellOptions options = new ShellOptions();

  // Scripts that called cassandra-cli pass these. They never changed what a statement did.
  @Option(names = "--debug", hidden = true)
  boolean ignoredFlag;

  @Option(
      names = {"--jmxport", "--jmxusername", "--jmxpassword"},
      hidden = true)
  List<String> ignoredOptions = new ArrayList<>();

  @Override
  void run() throws IOException {
    options.run(ClassicInterpreter::new);
  }
}
