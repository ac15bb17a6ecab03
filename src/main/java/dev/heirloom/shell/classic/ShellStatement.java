package dev.heirloom.shell.classic;

/** A parsed statement. */
@FunctionalInterface
interface ShellStatement {
  void run(ShellSession session);
}
