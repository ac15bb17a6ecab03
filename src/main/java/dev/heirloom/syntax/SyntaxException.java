package dev.heirloom.syntax;

/** Text that breaks a grammar. The message starts with the line and column, counted from 1. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int offset;
  private final String problem;

  public SyntaxException(CharSequence source, int offset, String problem) {
    super(place(source.subSequence(0, offset).toString()) + ": " + problem);
    this.offset = offset;
    this.problem = problem;
  }

  public int offset() {
    return offset;
  }

  /** The message without the place. */
  public String problem() {
    return problem;
  }

  private static String place(String before) {
    long line = 1 + before.chars().filter(character -> character == '\n').count();
    return "line " + line + ", column " + (before.length() - before.lastIndexOf('\n'));
  }
}
