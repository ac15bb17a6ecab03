package dev.heirloom.cli;

import dev.heirloom.shell.cql.CqlInterpreter;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code heirloom cql}. */
@Command(
    name = "cql",
    description = "Run CQL3 over Thrift, at a terminal or from a script, and print rows as tables.",
    footer = "%nExample:%n  echo 'SELECT cluster_name FROM system.local;' | heirloom cql")
final class CqlCommand extends Subcommand {
  @Mixin ShellOptions options = new ShellOptions();

  @Option(
      names = {"-2", "--cql2"},
      description = "Send the statements as CQL 2.")
  boolean cql2;

  @Override
  void run() throws IOException {
    options.run((connection, output) -> new CqlInterpreter(connection, output, cql2));
    failUnless(options.refused == 0);
  }
}
