package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a value of any type as a statement would spell it, and reads that back to the same bytes.
 */
public final class CqlLiterals {
  private static final String FROM_BLOB = "blobas";

  private CqlLiterals() {}

  /**
   * The literal of a valid value, such as {@code {'a': [1, 2]}}. Bytes that no constant spells,
   * such as an empty int, are written as in {@code blobAsInt(0x)}.
   */
  public static String format(DataType declared, @Nullable Bytes value) {
    DataType type = declared.unreversed();
    if (value == null) {
      return "null";
    }
    if (type instanceof CollectionType collection) {
      return collection(collection, collection.decode(value));
    }
    if (type instanceof TupleType tuple) {
      List<@Nullable Bytes> fields = tuple.decode(value);
      return IntStream.range(0, Math.max(1, fields.size()))
          .mapToObj(i -> format(tuple.types().get(i), i < fields.size() ? fields.get(i) : null))
          .collect(joining(", ", "(", ")"));
    }
    if (type instanceof UserType user) {
      List<@Nullable Bytes> fields = user.decode(value);
      StringJoiner text = new StringJoiner(", ", "{", "}");
      for (int i = 0; i < user.parts().size(); i++) {
        String field = format(user.parts().get(i), i < fields.size() ? fields.get(i) : null);
        text.add(CqlText.quoteName(user.fieldNames().get(i)) + ": " + field);
      }
      return text.toString();
    }
    return type instanceof ScalarType scalar ? scalar(scalar, value) : value.toString();
  }

  /**
   * The reverse of {@link #format}, for any text but {@code null}.
   *
   * @throws InvalidValueException if the text is no literal of the type
   */
  public static Bytes parse(DataType type, String text) {
    try {
      return compile(CqlParser.parseTerm(text), "the value", type)
          .required(new Scope(Arguments.NONE), "a literal");
    } catch (RequestException e) {
      throw new InvalidValueException(String.valueOf(e.getMessage()));
    }
  }

  private static Value compile(Term term, String receiver, DataType type) {
    if (term instanceof Term.Call call
        && call.function().startsWith(FROM_BLOB)
        && call.arguments().size() == 1) {
      Value blob = compile(call.arguments().get(0), receiver, ScalarType.BYTES);
      return new TermCompiler.Typed(type, blob).then(type, valid -> valid).value();
    }
    return Literals.compile(term, receiver, type, CqlLiterals::compile)
        .orElseThrow(
            () -> invalid("%.80s is not a literal. Text goes in 'quotes'".formatted(term)));
  }

  private static String collection(CollectionType type, List<Bytes> items) {
    boolean isList = type.kind() == CollectionType.Kind.LIST;
    StringJoiner text = new StringJoiner(", ", isList ? "[" : "{", isList ? "]" : "}");
    for (int i = 0; i < items.size(); i += type.kind().arity()) {
      String item = format(type.itemType(i), items.get(i));
      boolean isEntry = type.kind() == CollectionType.Kind.MAP;
      text.add(isEntry ? item + ": " + format(type.itemType(1), items.get(i + 1)) : item);
    }
    return text.toString();
  }

  private static String scalar(ScalarType declared, Bytes value) {
    // These three have no constants of their own.
    ScalarType type =
        switch (declared) {
          case COUNTER -> ScalarType.LONG;
          case DATE -> ScalarType.TIMESTAMP;
          case LEXICAL_UUID -> ScalarType.UUID;
          default -> declared;
        };
    if (type == ScalarType.BYTES) {
      return value.toString();
    }
    String text = JsonValues.exactText(type, value);
    boolean isQuoted =
        type.category() == ScalarType.Category.TEXT || type.category() == ScalarType.Category.TIME;
    if ((text.isEmpty() && !isQuoted) || !readsBack(type, text, value)) {
      String name = CqlTypes.nameOf(type);
      return "blobAs"
          + Character.toUpperCase(name.charAt(0))
          + name.substring(1)
          + "("
          + value
          + ")";
    }
    return isQuoted ? CqlText.quote(text) : text;
  }

  private static boolean readsBack(ScalarType type, String text, Bytes value) {
    try {
      return type.parse(text).equals(value);
    } catch (InvalidValueException e) {
      return false;
    }
  }
}
