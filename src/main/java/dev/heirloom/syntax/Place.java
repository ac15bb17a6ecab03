package dev.heirloom.syntax;

import java.io.Serializable;

/** A line and a column, both counted from 1. */
public record Place(int line, int column) implements Serializable {
  /** The place of the character at {@code offset}. */
  public static Place in(CharSequence source, int offset) {
    String before = source.subSequence(0, offset).toString();
    int breaks = (int) before.chars().filter(character -> character == '\n').count();
    return new Place(1 + breaks, offset - before.lastIndexOf('\n'));
  }

  /** This place in a larger text, where its own text begins at {@code start}. */
  public Place from(Place start) {
    return new Place(start.line + line - 1, line == 1 ? start.column + column - 1 : column);
  }

  public boolean isBefore(Place other) {
    return line == other.line ? column < other.column : line < other.line;
  }

  @Override
  public String toString() {
    return "line " + line + ", column " + column;
  }
}
