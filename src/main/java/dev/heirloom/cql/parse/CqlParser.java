package dev.heirloom.cql.parse;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.UserTypes;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.syntax.SyntaxException;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads CQL3 statements. */
public final class CqlParser {
  static final String USERS = "managing users and rights in CQL; see 'heirloom users --help'";

  private CqlParser() {}

  /**
   * Reads one statement, with or without a final semicolon.
   *
   * @param keyspace that of the tables and indexes whose names do not say
   * @throws RequestException if it is malformed, too large, or uses a feature that Heirloom lacks
   */
  public static Statement parse(String text, @Nullable String keyspace) {
    return whole(
        new StatementSource(text, keyspace),
        source -> {
          Statement statement = statement(source);
          while (source.lexemes().isAt(";")) {
            source.lexemes().take();
          }
          return statement;
        });
  }

  /**
   * Reads a type, such as {@code frozen<map<text, int>>}, which may use the keyspace's user types.
   * It throws {@link RequestException} if the type is malformed or unknown.
   */
  public static DataType parseType(String text, Keyspace keyspace) {
    return keyspace.resolve(parseTypeWithReferences(text));
  }

  /** Reads a type, in which each user type is only a {@link UserTypes#reference}. */
  public static DataType parseTypeWithReferences(String text) {
    return whole(new StatementSource(text, null), source -> new TypeGrammar(source).type());
  }

  /** Reads one expression, such as {@code {1: 'one'}}, or throws {@link RequestException}. */
  public static Term parseTerm(String text) {
    return whole(new StatementSource(text, null), source -> new TermGrammar(source).term());
  }

  private static <T> T whole(StatementSource source, Function<StatementSource, T> rule) {
    try {
      T result = rule.apply(source);
      source.lexemes().expectEnd();
      return result;
    } catch (SyntaxException e) {
      throw RequestException.malformed(String.valueOf(e.getMessage()));
    } catch (InvalidValueException e) {
      throw invalid(String.valueOf(e.getMessage()));
    }
  }

  private static Statement statement(StatementSource source) {
    Lexemes<CqlLexeme> in = source.lexemes();
    return switch (source.textAt(0)) {
      case "select" -> new DataGrammar(source).select();
      case "insert", "update", "delete" -> new DataGrammar(source).modification();
      case "begin" -> new DataGrammar(source).batch();
      case "create" -> new SchemaGrammar(source).create();
      case "alter" -> new SchemaGrammar(source).alter();
      case "drop" -> new SchemaGrammar(source).drop();
      case "truncate" -> truncate(source);
      case "explain" -> {
        in.take();
        yield new Statement.Explain(new DataGrammar(source).select());
      }
      case "use" -> {
        in.take();
        yield new Statement.Use(source.name());
      }
      case "grant", "revoke", "list" -> throw StatementSource.unsupported(USERS);
      default -> throw in.expected("a statement, such as SELECT or CREATE");
    };
  }

  private static Statement truncate(StatementSource source) {
    source.lexemes().expect("TRUNCATE");
    if (!source.lexemes().accept("TABLE")) {
      source.lexemes().accept("COLUMNFAMILY");
    }
    return new Statement.Truncate(source.qualifiedName());
  }
}
