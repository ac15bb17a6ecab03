package dev.heirloom.operations;

import dev.heirloom.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;

/** What a command printed, on both streams, and its exit status. */
record Outcome(int status, String text) {
  /** Runs {@code heirloom} in this JVM. */
  static Outcome of(Object... arguments) {
    StringWriter text = new StringWriter();
    PrintWriter writer = new PrintWriter(text, true);
    String[] words = Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new);
    int status = Main.commandLine().setOut(writer).setErr(writer).execute(words);
    return new Outcome(status, text.toString());
  }
}
