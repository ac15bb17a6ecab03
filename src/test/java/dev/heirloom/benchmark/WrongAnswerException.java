package dev.heirloom.benchmark;

/** A server's answer does not match what was written. */
final class WrongAnswerException extends RuntimeException {
  private static final long serialVersionUID = 1;

  WrongAnswerException(String problem) {
    super(problem);
  }

  static void check(boolean condition, String problem) {
    if (!condition) {
      throw new WrongAnswerException(problem);
    }
  }
}
