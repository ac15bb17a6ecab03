package dev.heirloom.model;

import dev.heirloom.type.Bytes;

/** A place on the ring, as bytes that sort in ring order. Only its partitioner can read them. */
public record Token(Bytes ordered) implements Comparable<Token> {
  /** Sorts before the token of every key. As the end of a range it means the end of the ring. */
  public static final Token MINIMUM = new Token(Bytes.EMPTY);

  public boolean isMinimum() {
    return ordered.isEmpty();
  }

  @Override
  public int compareTo(Token other) {
    return ordered.compareTo(other.ordered);
  }
}
