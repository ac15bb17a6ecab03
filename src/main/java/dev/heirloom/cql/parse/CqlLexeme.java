package dev.heirloom.cql.parse;

import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexer;

/** The kinds of lexeme in CQL. */
public enum CqlLexeme {
  STRING,
  QUOTED_NAME,
  UUID,
  HEX,
  DURATION,
  FLOAT,
  INTEGER,
  /** A keyword or a bare name. */
  WORD,
  SYMBOL;

  /** Skips spaces and the three kinds of comment. */
  public static final Lexer<CqlLexeme> LEXER =
      Lexer.<CqlLexeme>ignoring("\\s++", CqlText.COMMENTS)
          .with(UUID, "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")
          .with(
              DURATION,
              "-?(?:\\d++(?i:mo|[muµn]s|[ywdhms]))++(?!\\w)|-P[\\dYMWDTHS]++(?![-\\w])|-?P\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\d")
          .with(WORD, "[a-zA-Z]\\w*+")
          .with(SYMBOL, "[<>!+-]=|[(),;.=<>?:*+\\[\\]{}]|-(?!\\d)")
          .with(STRING, CqlText.STRINGS)
          .with(QUOTED_NAME, CqlText.QUOTED_NAMES)
          .with(HEX, "0[xX]\\p{XDigit}*+")
          .with(FLOAT, "-?\\d++(?:\\.\\d*+(?:[eE][-+]?\\d++)?|[eE][-+]?\\d++)")
          .with(INTEGER, "-?\\d++");
}
