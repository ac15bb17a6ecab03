package dev.heirloom.syntax;

/**
 * A piece of source text.
 *
 * @param text as written, with any quotes and escapes
 * @param offset of its first character in the source
 */
public record Lexeme<K extends Enum<K>>(K kind, String text, int offset) {
  /** The offset just past its last character. */
  public int end() {
    return offset + text.length();
  }
}
