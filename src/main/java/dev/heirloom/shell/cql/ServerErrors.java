package dev.heirloom.shell.cql;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.syntax.Place;
import dev.heirloom.syntax.SyntaxException;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Relates what Heirloom or Cassandra says of a statement to the text that the user wrote. */
final class ServerErrors {
  private static final Pattern SYNTAX_ERROR =
      Pattern.compile(
          "(?s)line (?<line>\\d{1,8})(?<mark>:|, column )(?<column>\\d{1,8}):? (?<problem>.*)");
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile(
          "(?:unconfigured table|Undefined column name) (\\w+)|Keyspace '?(\\w+)'? does not exist");

  private ServerErrors() {}

  static RuntimeException explained(
      HeirloomException failure, String statement, boolean foldsNames) {
    String message = String.valueOf(failure.getMessage());
    Matcher syntax = SYNTAX_ERROR.matcher(message);
    if (syntax.matches()) {
      return new SyntaxException(placeOf(syntax, statement), syntax.group("problem"));
    }
    Optional<String> folded = foldsNames ? foldedName(message, statement) : Optional.empty();
    return folded.isEmpty()
        ? failure
        : new ShellException(
            "%s. To keep a name's capitals, quote it: \"%s\"".formatted(message, folded.get()),
            failure);
  }

  /** Cassandra counts columns from 0, and puts the end of a statement in line 0. */
  private static Place placeOf(Matcher error, String statement) {
    int line = Integer.parseInt(error.group("line"));
    int column =
        Integer.parseInt(error.group("column")) + (error.group("mark").equals(":") ? 1 : 0);
    return line == 0 ? Place.in(statement, statement.length()) : new Place(line, column);
  }

  /** How the statement spells a name that the server lacks, if CQL has made it lower case. */
  private static Optional<String> foldedName(String message, String statement) {
    Matcher unknown = UNKNOWN_NAME.matcher(message);
    if (!unknown.matches()) {
      return Optional.empty();
    }
    String name = unknown.group(unknown.group(1) == null ? 2 : 1);
    return Pattern.compile("(?i)(?<![\\w\"'])" + name + "\\b")
        .matcher(statement)
        .results()
        .map(MatchResult::group)
        .filter(spelling -> !spelling.equals(name))
        .findFirst();
  }
}
