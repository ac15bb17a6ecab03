package dev.heirloom.syntax;

import java.io.BufferedReader;
import java.io.IOException;

/** The invisible character that some editors and spreadsheets put at the start of a file. */
public final class ByteOrderMark {
  public static final char CHARACTER = '\ufeff';

  private ByteOrderMark() {}

  /** Reads past the mark, if it comes next. */
  public static void skip(BufferedReader text) throws IOException {
    text.mark(1);
    if (text.read() != CHARACTER) {
      text.reset();
    }
  }
}
