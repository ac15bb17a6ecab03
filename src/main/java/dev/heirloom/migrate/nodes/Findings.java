package dev.heirloom.migrate.nodes;

import dev.heirloom.syntax.Texts;
import java.io.IOException;
import java.nio.file.Path;

/** Hears what the owner of the data should know. Any thread may report. */
public interface Findings {
  /** Something that was asked for is missing from the result. */
  void problem(String message);

  /** The result is whole, but may surprise. */
  void note(String message);

  default void unreadable(Path file, IOException cause) {
    problem("Cannot read %s: %s".formatted(file, Texts.describe(cause)));
  }
}
