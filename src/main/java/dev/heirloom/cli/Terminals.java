package dev.heirloom.cli;

import java.io.Console;
import java.util.Optional;

/** Whether a person is at the other end of standard input and output. */
final class Terminals {
  private Terminals() {}

  /** Java 22 to 24 otherwise offer a console to pipes too. Call this before any use of one. */
  static void install() {
    System.setProperty("jdk.console", "java.base");
  }

  static Optional<Console> console() {
    return Optional.ofNullable(System.console());
  }
}
