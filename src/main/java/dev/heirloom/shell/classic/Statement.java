package dev.heirloom.shell.classic;

/** A parsed statement. */
@FunctionalInterface
interface Statement {
  void run(Session session);
}
