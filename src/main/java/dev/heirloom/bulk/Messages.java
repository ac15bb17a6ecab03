package dev.heirloom.bulk;

import dev.heirloom.syntax.Texts;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.regex.Pattern;

/** Keeps users' text from flooding or driving the terminal that shows a message. */
public final class Messages {
  private static final int LONGEST_EXCERPT = 80;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Cs}]");

  private Messages() {}

  public static String quote(String text) {
    return "'" + Texts.shorten(text, LONGEST_EXCERPT) + "'";
  }

  /** A stored key, name or value, in hex if its type cannot hold it. */
  public static String quote(DataType type, Bytes value) {
    return printable(quote(type.accepts(value) ? type.format(value) : value.toString()));
  }

  public static String printable(String message) {
    return Texts.escape(message, UNPRINTABLE, "<U+%04X>"::formatted);
  }
}
