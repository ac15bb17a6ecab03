package dev.heirloom.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
    name = "completion",
    description = "Print a script that completes heirloom's commands in bash and zsh.",
    footer = "%nExample:%n  source <(heirloom completion)")
final class CompletionCommand extends Subcommand {
  @Override
  void run() {
    out().println(AutoComplete.bash("heirloom", spec.root().commandLine()));
  }
}
