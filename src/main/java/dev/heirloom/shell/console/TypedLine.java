package dev.heirloom.shell.console;

import java.util.List;
import org.jline.reader.CompletingParsedLine;

/** What has been typed, as JLine wants it: all that matters is the word before the cursor. */
record TypedLine(String line, int cursor) implements CompletingParsedLine {
  String beforeWord() {
    int start = cursor;
    while (start > 0 && Character.isJavaIdentifierPart(line.charAt(start - 1))) {
      start--;
    }
    return line.substring(0, start);
  }

  @Override
  public String word() {
    return line.substring(beforeWord().length(), cursor);
  }

  @Override
  public int wordCursor() {
    return word().length();
  }

  @Override
  public int wordIndex() {
    return 0;
  }

  @Override
  public List<String> words() {
    return List.of(word());
  }

  /** Candidates come with any quotes that they need. */
  @Override
  public CharSequence escape(CharSequence candidate, boolean complete) {
    return candidate;
  }

  @Override
  public int rawWordCursor() {
    return wordCursor();
  }

  @Override
  public int rawWordLength() {
    return wordCursor();
  }
}
