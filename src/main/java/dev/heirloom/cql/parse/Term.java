package dev.heirloom.cql.parse;

import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An expression, not yet typed. Its {@code toString} is what Cassandra names its result. */
public sealed interface Term {
  Term NULL = new Null();

  /** A constant, without its quotes. */
  record Literal(Kind kind, String text) implements Term {
    /** How it was written, which decides the types that it may have. */
    public enum Kind {
      STRING,
      INTEGER,
      FLOAT,
      BOOLEAN,
      UUID,
      HEX,
      DURATION
    }

    @Override
    public String toString() {
      return kind == Kind.STRING ? CqlText.quote(text) : text;
    }
  }

  /** The absence of a value. */
  record Null() implements Term {
    @Override
    public String toString() {
      return "NULL";
    }
  }

  /** A {@code ?} or {@code :name}, numbered from 0 in the order of the statement's text. */
  record Marker(int index, @Nullable String name) implements Term {
    @Override
    public String toString() {
      return "?";
    }
  }

  /**
   * A list, a set, or a map's keys and values in turn. Empty braces count as a set. A user type's
   * value is a map whose keys are {@link ColumnName}s.
   */
  record Collection(CollectionType.Kind kind, List<Term> items) implements Term {
    @Override
    public String toString() {
      boolean isList = kind == CollectionType.Kind.LIST;
      StringJoiner text = new StringJoiner(", ", isList ? "[" : "{", isList ? "]" : "}");
      for (int i = 0; i < items.size(); i += kind.arity()) {
        text.add(items.get(i) + (kind.arity() == 1 ? "" : ": " + items.get(i + 1)));
      }
      return text.toString();
    }
  }

  /** Terms in brackets: a tuple, or the choices after IN. */
  record Tuple(List<Term> items) implements Term {
    @Override
    public String toString() {
      return bracketed(items);
    }
  }

  /** A term with its type stated, as in {@code (int) 1}. */
  record Hint(DataType type, Term term) implements Term {
    @Override
    public String toString() {
      return "(" + CqlTypes.nameOf(type) + ")" + term;
    }
  }

  /** A function, by its name in lower case. {@code count(*)} has no arguments. */
  record Call(String function, List<Term> arguments) implements Term {
    /** Whether this is {@code writetime} or {@code ttl}, which ask about a cell, not a value. */
    public boolean isAboutCell() {
      return function.equals("writetime") || function.equals("ttl");
    }

    @Override
    public String toString() {
      if (function.equals("count") && arguments.isEmpty()) {
        return function;
      }
      return (isAboutCell() ? "" : "system.") + function + bracketed(arguments);
    }
  }

  /** A value converted to another type, as in {@code cast(n as text)}. */
  record Cast(Term term, DataType type) implements Term {
    @Override
    public String toString() {
      return "cast(" + term + " as " + CqlTypes.nameOf(type) + ")";
    }
  }

  /** One field of a value of a user type. */
  record Field(Term term, String name) implements Term {
    @Override
    public String toString() {
      return term + "." + name;
    }
  }

  /** What the row of an INSERT JSON has for the column at this position in its table. */
  record JsonColumn(int position) implements Term {}

  /** A column, which only a query's selection may use as a value. */
  record ColumnName(String name) implements Term {
    @Override
    public String toString() {
      return name;
    }
  }

  private static String bracketed(List<Term> terms) {
    return terms.stream().map(Term::toString).collect(joining(", ", "(", ")"));
  }
}
