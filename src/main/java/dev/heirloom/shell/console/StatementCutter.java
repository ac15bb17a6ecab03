package dev.heirloom.shell.console;

import dev.heirloom.shell.console.Punctuation.Block;
import dev.heirloom.syntax.Place;
import dev.heirloom.syntax.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gathers lines into statements. Each line is scanned once, however long a statement grows. */
final class StatementCutter {
  private static final Pattern NEEDS_NO_SEMICOLON = Pattern.compile("(?i)(exit|quit|help|\\?)\\s*");
  private static final Pattern PLAIN_TEXT = Pattern.compile("\\w++|.", Pattern.DOTALL);

  private final Punctuation punctuation;
  private final StringBuilder statement = new StringBuilder();

  /** What has come since the last semicolon, without strings and comments. */
  private final StringBuilder clause = new StringBuilder();

  private @Nullable Span openSpan;
  private boolean isInBlock;
  private int line;
  private int spanLine;
  private Place start = new Place(1, 1);

  StatementCutter(Punctuation punctuation) {
    this.punctuation = punctuation;
  }

  /** Takes the next line, without its line break, and returns the statements that it completes. */
  List<StatementText> add(String content) {
    line++;
    String text = content + "\n";
    Matcher matcher = PLAIN_TEXT.matcher(text).useTransparentBounds(true);
    List<StatementText> completed = new ArrayList<>();
    int position = 0;
    while (position < text.length()) {
      if (openSpan != null) {
        position = continueSpan(openSpan, text, matcher, position);
      } else if (text.charAt(position) == ';' && endsStatement()) {
        complete(completed);
        position++;
      } else {
        position = continueCode(text, matcher, position);
      }
    }
    if (line == start.line() && NEEDS_NO_SEMICOLON.matcher(statement).matches()) {
      complete(completed);
    }
    return completed;
  }

  /** Whether no statement or comment is under way. */
  boolean isIdle() {
    return statement.isEmpty() && openSpan == null;
  }

  /** The statement under way. */
  String pending() {
    return statement.toString();
  }

  int pendingLength() {
    return statement.length();
  }

  /** Says what is missing, when the input ends and this is not idle. */
  ShellException unfinished() {
    if (openSpan != null) {
      return new ShellException("line " + spanLine + ": " + openSpan.neverClosed());
    }
    String missing = isInBlock ? punctuation.block().orElseThrow().endSpelling() : "';' at its end";
    return new ShellException(
        "line %d: this statement was not run, as it lacks %s".formatted(start.line(), missing));
  }

  private int continueSpan(Span span, String text, Matcher matcher, int position) {
    int end = text.length();
    if (matchesAt(matcher, span.rest(), position)) {
      end = matcher.end();
      openSpan = null;
    }
    if (!statement.isEmpty()) {
      statement.append(text, position, end);
    }
    return end;
  }

  private int continueCode(String text, Matcher matcher, int position) {
    for (Span span : punctuation.spans()) {
      if (matchesAt(matcher, span.opening(), position)) {
        openSpan = span;
        spanLine = line;
        clause.append(' ');
        append(matcher.group(), position, !span.isComment());
        return matcher.end();
      }
    }
    int end = matchesAt(matcher, PLAIN_TEXT, position) ? matcher.end() : text.length();
    String piece = text.substring(position, end);
    clause.append(piece);
    append(piece, position, !piece.isBlank());
    return end;
  }

  private void append(String piece, int position, boolean canBeginStatement) {
    if (statement.isEmpty()) {
      if (!canBeginStatement) {
        clause.setLength(0);
        return;
      }
      start = new Place(line, position + 1);
    }
    statement.append(piece);
  }

  private boolean endsStatement() {
    Block block = punctuation.block().orElse(null);
    if (block != null) {
      isInBlock |= block.beginning().matcher(clause).lookingAt();
      isInBlock &= !block.end().matcher(clause).find();
    }
    clause.setLength(0);
    return !isInBlock;
  }

  private void complete(List<StatementText> completed) {
    if (!statement.isEmpty()) {
      completed.add(new StatementText(statement.toString().stripTrailing(), start));
    }
    statement.setLength(0);
    clause.setLength(0);
  }

  private static boolean matchesAt(Matcher matcher, Pattern pattern, int position) {
    return matcher.usePattern(pattern).region(position, matcher.regionEnd()).lookingAt();
  }
}
