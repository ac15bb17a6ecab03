package dev.heirloom.syntax;

/** Text that breaks a grammar. The message starts with the line and column. */
public final class SyntaxException extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final Place place;
  private final String problem;

  public SyntaxException(Place place, String problem) {
    super(place + ": " + problem);
    this.place = place;
    this.problem = problem;
  }

  public Place place() {
    return place;
  }

  /** The message without the place. */
  public String problem() {
    return problem;
  }
}
