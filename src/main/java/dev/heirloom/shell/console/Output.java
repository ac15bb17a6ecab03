package dev.heirloom.shell.console;

import dev.heirloom.syntax.Texts;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.concurrent.CancellationException;
import java.util.regex.Pattern;

/**
 * Where a shell prints. Control characters come out as escapes, so that stored text cannot command
 * a terminal. Only a file or pipe gets tabs and line breaks as they are.
 */
public final class Output {
  private static final Pattern CONTROLS = Pattern.compile("\\p{Cc}");
  private static final Pattern CONTROLS_BUT_LAYOUT = Pattern.compile("[\\p{Cc}&&[^\\t\\n]]");

  private final PrintWriter results;
  private final PrintWriter notes;
  private final boolean isTerminal;

  private boolean isMuted;

  public Output(Writer results, Writer notes, boolean isTerminal) {
    this.results = new PrintWriter(results, isTerminal);
    this.notes = new PrintWriter(notes, true);
    this.isTerminal = isTerminal;
  }

  /** The text with every control character written as an escape. */
  public static String visible(String text) {
    return Texts.escape(text, CONTROLS, Output::spell);
  }

  public static boolean hasControls(String text) {
    return CONTROLS.matcher(text).find();
  }

  public boolean isTerminal() {
    return isTerminal;
  }

  public void line(String text) {
    ownText(Texts.escape(text, isTerminal ? CONTROLS : CONTROLS_BUT_LAYOUT, Output::spell));
  }

  /** Prints the shell's own words, which may be laid out with tabs and line breaks. */
  public void ownText(String text) {
    if (!isMuted) {
      results.println(text);
    }
  }

  /** Throws {@link CancellationException} if the thread was interrupted, as Ctrl-C does. */
  public void stopIfCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
  }

  /** Discards all further results. Notes still get through. */
  public void mute() {
    isMuted = true;
  }

  /** Prints a warning or an error, apart from the results. */
  public void note(String text) {
    results.flush();
    notes.println(visible(text));
  }

  public void flush() {
    results.flush();
  }

  private static String spell(int control) {
    return switch (control) {
      case '\b' -> "\\b";
      case '\t' -> "\\t";
      case '\n' -> "\\n";
      case '\f' -> "\\f";
      case '\r' -> "\\r";
      default -> "\\u%04X".formatted(control);
    };
  }
}
