package dev.heirloom.type;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the names of types. They are looked up in a fixed table: no class is ever loaded. */
final class TypeParser {
  private static final int DEEPEST_NESTING = 16;
  private static final Pattern WORD = Pattern.compile("[-+.&\\w]*");
  private static final Pattern ALIAS = Pattern.compile("[!-~](?=\\s*=>)");
  private static final Pattern REVERSAL =
      Pattern.compile("\\(\\s*reversed\\s*(=\\s*(\\w*)\\s*)?\\)");
  private static final Pattern NO_PARAMETERS = Pattern.compile("\\(\\s*\\)");

  private final String text;
  private int position;
  private int depth;

  private TypeParser(String text) {
    this.text = text;
  }

  static DataType parse(String text) {
    if (text.isBlank()) {
      return ScalarType.BYTES;
    }
    TypeParser parser = new TypeParser(text);
    DataType type = parser.type();
    parser.skipSpaces();
    if (parser.position < text.length()) {
      throw parser.expected("the end");
    }
    return type;
  }

  private DataType type() {
    if (++depth > DEEPEST_NESTING) {
      throw new InvalidValueException("Types may be nested " + DEEPEST_NESTING + " deep at most");
    }
    String name = word();
    String simpleName =
        name.startsWith(DataType.PACKAGE) ? name.substring(DataType.PACKAGE.length()) : name;
    DataType type =
        switch (simpleName) {
          case "CompositeType" -> ignoringReversal(new CompositeType(types()));
          case "DynamicCompositeType" -> ignoringReversal(new DynamicCompositeType(aliases()));
          case "ReversedType" -> new ReversedType(types(name, 1).get(0));
          case "ListType" -> collection(name, CollectionType.Kind.LIST);
          case "SetType" -> collection(name, CollectionType.Kind.SET);
          case "MapType" -> collection(name, CollectionType.Kind.MAP);
          case "FrozenType" -> CollectionType.freeze(types(name, 1).get(0));
          case "UserType" -> userType();
          case "UnfrozenType" -> unfrozen(types(name, 1).get(0));
          case "TupleType" -> new TupleType(types());
          case "ColumnToCollectionType" -> new ColumnToCollectionType(collections());
          default -> scalar(simpleName);
        };
    depth--;
    return type;
  }

  private DataType scalar(String name) {
    ScalarType type = ScalarType.withSimpleName(name).orElseThrow(() -> unknown(name));
    Matcher reversal = at(REVERSAL);
    if (!take(reversal)) {
      take(at(NO_PARAMETERS));
      return type;
    }
    String value = reversal.group(2);
    return value == null || value.isEmpty() || value.equals("true") ? new ReversedType(type) : type;
  }

  /** Cassandra ignores "(reversed=true)" after a composite, so existing data is ascending. */
  private DataType ignoringReversal(DataType composite) {
    take(at(REVERSAL));
    return composite;
  }

  private CollectionType collection(String name, CollectionType.Kind kind) {
    return new CollectionType(kind, types(name, kind.arity()), false);
  }

  private UserType userType() {
    expect("(");
    String keyspace = word();
    expect(",");
    String name = hexName().toUtf8();
    List<String> fieldNames = new ArrayList<>();
    List<DataType> fieldTypes = new ArrayList<>();
    while (take(",")) {
      fieldNames.add(hexName().toUtf8());
      expect(":");
      fieldTypes.add(type());
    }
    expect(")");
    return new UserType(keyspace, name, fieldNames, fieldTypes, true);
  }

  private UserType unfrozen(DataType type) {
    if (type instanceof UserType user) {
      return user.withFrozen(false);
    }
    throw expected("a user type");
  }

  private Bytes hexName() {
    return ScalarType.BYTES.parse(word());
  }

  private void expect(String symbol) {
    if (!take(symbol)) {
      throw expected("'" + symbol + "'");
    }
  }

  private Map<Bytes, CollectionType> collections() {
    Map<Bytes, CollectionType> collections = new HashMap<>();
    parameters(
        () -> {
          Bytes column = hexName();
          if (!take(":") || !(type() instanceof CollectionType collection)) {
            throw expected("a colon, then a list, set or map");
          }
          collections.put(column, collection);
        });
    return collections;
  }

  private List<DataType> types(String owner, int count) {
    List<DataType> types = types();
    if (types.size() != count) {
      throw new InvalidValueException(owner + " takes exactly " + count + " type parameter(s)");
    }
    return types;
  }

  private List<DataType> types() {
    List<DataType> types = new ArrayList<>();
    parameters(() -> types.add(type()));
    return types;
  }

  private Map<Character, DataType> aliases() {
    Map<Character, DataType> aliases = new HashMap<>();
    parameters(
        () -> {
          Matcher alias = at(ALIAS);
          if (!take(alias) || !take("=>")) {
            throw expected("an alias of one character, then =>");
          }
          aliases.put(alias.group().charAt(0), type());
        });
    return aliases;
  }

  private void parameters(Runnable readOne) {
    if (!take("(")) {
      return;
    }
    while (!take(")")) {
      readOne.run();
      take(",");
    }
  }

  private String word() {
    Matcher word = at(WORD);
    if (!take(word) || word.group().isEmpty()) {
      throw expected("a type's name");
    }
    return word.group();
  }

  private Matcher at(Pattern pattern) {
    skipSpaces();
    return pattern.matcher(text).region(position, text.length());
  }

  private boolean take(Matcher matcher) {
    boolean found = matcher.lookingAt();
    position = found ? matcher.end() : position;
    return found;
  }

  private boolean take(String symbol) {
    skipSpaces();
    boolean found = text.startsWith(symbol, position);
    position += found ? symbol.length() : 0;
    return found;
  }

  private void skipSpaces() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
  }

  private static InvalidValueException unknown(String name) {
    String whole = name.contains(".") ? name : DataType.PACKAGE + name;
    return new InvalidValueException("Unable to find abstract-type class '" + whole + "'");
  }

  private InvalidValueException expected(String what) {
    return new InvalidValueException(
        "Syntax error parsing '%s' at char %d: expected %s".formatted(text, position, what));
  }
}
