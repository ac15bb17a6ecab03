package dev.heirloom.thriftapi;

import dev.heirloom.cql.parse.CqlLexeme;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.Lexeme;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.syntax.Texts;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A CQL3 statement of Cassandra 1.1, taken apart. Its methods had no argument for the consistency
 * level, so the statement named it after USING, which later CQL3 does not allow.
 *
 * @param text without that clause
 */
record LevelledStatement(String text, Consistency level) {
  static LevelledStatement of(String statement) {
    try {
      return cut(statement, new Lexemes<>(CqlLexeme.LEXER, statement));
    } catch (SyntaxException e) {
      throw RequestException.malformed(Texts.describe(e));
    }
  }

  private static LevelledStatement cut(String statement, Lexemes<CqlLexeme> in) {
    while (in.peek().isPresent()) {
      boolean opensClause = in.isAhead(0, "using");
      boolean mayLead = opensClause || in.isAhead(0, "and");
      Lexeme<CqlLexeme> lead = in.take();
      Consistency level = mayLead && in.isAhead(0, "consistency") ? levelAhead(in) : null;
      if (level != null) {
        // A USING that goes on with AND keeps its first word, and loses that AND.
        boolean goesOn = opensClause && in.isAhead(2, "and");
        int from = goesOn ? lead.end() : lead.offset();
        int to = in.peek(goesOn ? 2 : 1).orElseThrow().end();
        return new LevelledStatement(statement.substring(0, from) + statement.substring(to), level);
      }
    }
    return new LevelledStatement(statement, Consistency.ONE);
  }

  private static @Nullable Consistency levelAhead(Lexemes<CqlLexeme> in) {
    return Stream.of(Consistency.values())
        .filter(level -> in.isAhead(1, level.name()))
        .findAny()
        .orElse(null);
  }
}
