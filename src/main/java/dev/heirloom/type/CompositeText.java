package dev.heirloom.type;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * The text of a composite: parts joined by colons, with a final {@code :_} for {@link
 * Composite#BEFORE} or {@code :!} for {@link Composite#AFTER}.
 */
public record CompositeText(List<String> parts, int end) {
  private static final Pattern UNESCAPED_COLON = Pattern.compile("(?<!\\\\):");

  /** Takes text apart at each colon that no backslash escapes. */
  public static CompositeText split(String text) {
    List<String> parts = new ArrayList<>();
    String[] pieces = text.isEmpty() ? new String[0] : UNESCAPED_COLON.split(text, -1);
    for (String piece : pieces) {
      if (parts.size() == pieces.length - 1 && !parts.isEmpty() && piece.matches("[_!]")) {
        return new CompositeText(parts, piece.equals("_") ? Composite.BEFORE : Composite.AFTER);
      }
      String part = piece.replace("\\:", ":");
      parts.add(part.endsWith("!") ? part.substring(0, part.length() - 1) : part);
    }
    return new CompositeText(parts, Composite.EXACT);
  }

  /** The text that {@link #split} reads back to these parts. */
  public String join() {
    String marker = end == Composite.EXACT ? "" : end < 0 ? ":_" : ":!";
    String text = parts.stream().map(CompositeText::escape).collect(joining(":", "", marker));
    return text.isEmpty() && !parts.isEmpty() ? "!" : text;
  }

  /** A trailing "!" is dropped on reading, so it shields whatever would be taken for syntax. */
  private static String escape(String part) {
    boolean shield = part.endsWith("\\") || part.endsWith("!") || part.equals("_");
    return part.replace(":", "\\:") + (shield ? "!" : "");
  }
}
