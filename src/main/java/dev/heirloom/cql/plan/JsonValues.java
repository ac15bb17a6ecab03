package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonPrimitive;
import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.NumberValues;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.io.IOException;
import java.io.StringReader;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Values as JSON, in Cassandra's spelling, for SELECT JSON, INSERT JSON, toJson and fromJson. */
final class JsonValues {
  /** Each level of map keys doubles the escapes, so a small value could have a huge text. */
  private static final int LONGEST_TEXT = 32 << 20;

  /** A parsed value takes some fifty times the memory of its shortest text. */
  private static final int MOST_VALUES = 250_000;

  private static final Gson GSON = new GsonBuilder().setStrictness(Strictness.STRICT).create();

  private static final String ESCAPED = "\"\\\b\t\n\f\r";
  private static final String ESCAPES = "\"\\btnfr";

  private JsonValues() {}

  /** The JSON text of a value. */
  static Bytes format(DataType type, @Nullable Bytes value) {
    if (value != null) {
      type.validate(value);
    }
    return Bytes.ofUtf8(write(type, value, new StringBuilder()).toString());
  }

  /** A type whose JSON form is the object that stands for a row with these columns. */
  static UserType rowType(List<String> names, List<DataType> types) {
    return new UserType("", "", names, types, true);
  }

  /** The object for a row, whose type is a {@link #rowType}. */
  static Bytes formatRow(UserType type, List<@Nullable Bytes> values) {
    for (int i = 0; i < values.size(); i++) {
      Bytes value = values.get(i);
      if (value != null) {
        type.fieldTypes().get(i).validate(value);
      }
    }
    return Bytes.ofUtf8(writeFields(type, values, new StringBuilder("{")).append('}').toString());
  }

  /** The value of a JSON text, or null. Throws {@link InvalidValueException}. */
  static @Nullable Bytes parse(DataType type, Bytes text) {
    return read(type, decode(text.toUtf8()));
  }

  /** The value of each of a table's columns in a JSON object. */
  static Arguments parseRow(List<Column> columns, Bytes text, boolean othersAreUnset) {
    if (!(decode(text.toUtf8()) instanceof JsonObject object)) {
      throw invalid("Could not decode JSON string as a map: " + Texts.shorten(text.toUtf8(), 80));
    }
    Map<String, JsonElement> members = byName(object);
    List<@Nullable Bytes> values = new ArrayList<>();
    Set<Integer> unset = new HashSet<>();
    for (Column column : columns) {
      JsonElement member = members.remove(column.name());
      if (member == null && othersAreUnset) {
        unset.add(values.size());
      }
      try {
        values.add(read(column.type(), member));
      } catch (InvalidValueException e) {
        throw invalid("Error decoding JSON value for " + column + ": " + e.getMessage());
      }
    }
    if (!members.isEmpty()) {
      throw invalid(
          "JSON values map contains unrecognized column: " + members.keySet().iterator().next());
    }
    return new Arguments(values, unset, List.of());
  }

  /** A scalar's text, in which a decimal keeps its scale and a counter is a number. */
  static String exactText(ScalarType type, Bytes value) {
    return type.isNumber() && !value.isEmpty()
        ? NumberValues.decode(type, value).toString()
        : type.format(value);
  }

  /** A timestamp in UTC, with {@code separator} between the date and the time. */
  static String utc(Bytes millis, char separator) {
    SimpleDateFormat format =
        new SimpleDateFormat("yyyy-MM-dd'" + separator + "'HH:mm:ss.SSSX", Locale.US);
    format.setTimeZone(TimeZone.getTimeZone("UTC"));
    return format.format(millis.getLong(0));
  }

  private static StringBuilder write(DataType declared, @Nullable Bytes value, StringBuilder out) {
    DataType type = declared.unreversed();
    if (value == null) {
      out.append("null");
    } else if (type instanceof CollectionType collection) {
      writeCollection(collection, collection.decode(value), out);
    } else if (type instanceof UserType user) {
      writeFields(user, user.decode(value), out.append('{')).append('}');
    } else if (type instanceof TupleType tuple) {
      writeFields(tuple, tuple.decode(value), out.append('[')).append(']');
    } else {
      out.append(
          type instanceof ScalarType scalar ? scalar(scalar, value) : quote(type.format(value)));
    }
    checkLength(out);
    return out;
  }

  private static void checkLength(StringBuilder text) {
    if (text.length() > LONGEST_TEXT) {
      throw invalid("A JSON text may have at most " + LONGEST_TEXT + " characters");
    }
  }

  private static void writeCollection(CollectionType type, List<Bytes> items, StringBuilder out) {
    boolean isMap = type.kind() == CollectionType.Kind.MAP;
    out.append(isMap ? '{' : '[');
    for (int i = 0; i < items.size(); i += type.kind().arity()) {
      out.append(i == 0 ? "" : ", ");
      if (isMap) {
        String key = write(type.itemType(0), items.get(i), new StringBuilder()).toString();
        out.append(key.startsWith("\"") ? key : quote(key)).append(": ");
      }
      write(type.itemType(1), items.get(isMap ? i + 1 : i), out);
    }
    out.append(isMap ? '}' : ']');
  }

  private static StringBuilder writeFields(
      DataType type, List<@Nullable Bytes> fields, StringBuilder out) {
    for (int i = 0; i < type.parts().size(); i++) {
      out.append(i == 0 ? "" : ", ");
      if (type instanceof UserType user) {
        String name = user.fieldNames().get(i);
        boolean hasCapitals = !name.equals(name.toLowerCase(Locale.ROOT));
        out.append(quote(hasCapitals ? '"' + name + '"' : name)).append(": ");
      }
      write(type.parts().get(i), i < fields.size() ? fields.get(i) : null, out);
    }
    return out;
  }

  private static String scalar(ScalarType type, Bytes value) {
    if (type == ScalarType.BYTES) {
      return quote(value.toString());
    }
    String text = isTimestamp(type) && !value.isEmpty() ? utc(value, ' ') : exactText(type, value);
    if (text.isEmpty() || !(type.isNumber() || type == ScalarType.BOOLEAN)) {
      return quote(text);
    }
    // JSON has no spelling for these.
    return text.equals("NaN") || text.endsWith("Infinity") ? "null" : text;
  }

  /** Gson would escape more than Cassandra does, and in lower case. */
  private static String quote(String text) {
    StringBuilder out = new StringBuilder(text.length() + 2).append('"');
    for (int i = 0; i < text.length(); i++) {
      char character = text.charAt(i);
      int known = ESCAPED.indexOf(character);
      if (known >= 0) {
        out.append('\\').append(ESCAPES.charAt(known));
      } else if (character < ' ') {
        out.append("\\u").append(HexFormat.of().withUpperCase().toHexDigits(character));
      } else {
        out.append(character);
      }
      checkLength(out);
    }
    return out.append('"').toString();
  }

  private static @Nullable JsonElement decode(String text) {
    if (text.length() > 2 * MOST_VALUES) {
      checkCount(text);
    }
    try {
      return GSON.fromJson(text, JsonElement.class);
    } catch (JsonParseException e) {
      throw undecodable(text);
    }
  }

  private static void checkCount(String text) {
    JsonReader reader = GSON.newJsonReader(new StringReader(text));
    try {
      int count = 0;
      for (JsonToken token = reader.peek();
          token != JsonToken.END_DOCUMENT;
          token = reader.peek()) {
        switch (token) {
          case BEGIN_ARRAY -> reader.beginArray();
          case BEGIN_OBJECT -> reader.beginObject();
          case END_ARRAY -> reader.endArray();
          case END_OBJECT -> reader.endObject();
          default -> reader.skipValue();
        }
        if (++count > MOST_VALUES) {
          throw invalid(
              "A JSON text may have at most " + MOST_VALUES + " names, values and brackets");
        }
      }
    } catch (IOException e) {
      throw undecodable(text);
    }
  }

  private static InvalidValueException undecodable(String text) {
    return new InvalidValueException("Could not decode JSON string: " + Texts.shorten(text, 80));
  }

  private static @Nullable Bytes read(DataType declared, @Nullable JsonElement json) {
    DataType type = declared.unreversed();
    if (json == null || json.isJsonNull()) {
      return null;
    }
    if (type instanceof CollectionType collection) {
      return readCollection(collection, unquoted(json));
    }
    if (type instanceof UserType user) {
      return readFields(user, unquoted(json));
    }
    if (type instanceof TupleType tuple) {
      if (!(unquoted(json) instanceof JsonArray array) || array.size() != tuple.types().size()) {
        throw expected("a list of " + tuple.types().size() + " items for a tuple", json);
      }
      List<@Nullable Bytes> fields = new ArrayList<>();
      array.forEach(item -> fields.add(read(tuple.types().get(fields.size()), item)));
      return TupleType.encode(fields);
    }
    return readScalar(type, json);
  }

  private static Bytes readScalar(DataType type, JsonElement json) {
    boolean takesNumber =
        isTimestamp(type) || (type instanceof ScalarType scalar && scalar.isNumber());
    if (!(json instanceof JsonPrimitive primitive)
        || (primitive.isNumber() && !takesNumber)
        || (primitive.isBoolean() && type != ScalarType.BOOLEAN)) {
      throw expected("a value of type " + CqlTypes.nameOf(type), json);
    }
    String text = primitive.getAsString();
    if (type != ScalarType.BYTES) {
      return type.parse(text);
    }
    if (!text.startsWith("0x")) {
      throw new InvalidValueException("String representation of blob is missing 0x prefix");
    }
    return type.parse(text.substring("0x".length()));
  }

  private static Bytes readCollection(CollectionType type, JsonElement json) {
    boolean isMap = type.kind() == CollectionType.Kind.MAP;
    List<JsonElement> items = new ArrayList<>();
    if (isMap && json instanceof JsonObject object) {
      object
          .asMap()
          .forEach((key, value) -> Collections.addAll(items, new JsonPrimitive(key), value));
    } else if (!isMap && json instanceof JsonArray array) {
      items.addAll(array.asList());
    } else {
      throw expected(isMap ? "a map" : "a list", json);
    }
    List<Bytes> values = new ArrayList<>();
    for (JsonElement item : items) {
      Bytes value = read(type.itemType(values.size()), item);
      if (value == null) {
        throw new InvalidValueException(
            "Invalid null %s in %s"
                .formatted(
                    isMap ? "value" : "element", type.kind().name().toLowerCase(Locale.ROOT)));
      }
      values.add(value);
    }
    return type.sortAndEncode(values);
  }

  private static Bytes readFields(UserType type, JsonElement json) {
    if (!(json instanceof JsonObject object)) {
      throw expected("a map", json);
    }
    Map<String, JsonElement> members = byName(object);
    List<@Nullable Bytes> fields = new ArrayList<>();
    for (String name : type.fieldNames()) {
      fields.add(read(type.fieldTypes().get(fields.size()), members.remove(name)));
    }
    if (!members.isEmpty()) {
      throw new InvalidValueException(
          "Unknown field '%s' in value of user defined type %s"
              .formatted(members.keySet().iterator().next(), type.name()));
    }
    return TupleType.encode(fields);
  }

  /** A collection, tuple or user type may come as a string of JSON, as it must for a map's key. */
  private static JsonElement unquoted(JsonElement json) {
    return json instanceof JsonPrimitive text && text.isString()
        ? requireNonNullElse(decode(text.getAsString()), json)
        : json;
  }

  /** As in a statement, a name is in lower case unless it has double quotes of its own. */
  private static Map<String, JsonElement> byName(JsonObject object) {
    Map<String, JsonElement> members = new LinkedHashMap<>();
    for (Map.Entry<String, JsonElement> member : object.entrySet()) {
      String key = member.getKey();
      boolean isQuoted = key.length() > 1 && key.startsWith("\"") && key.endsWith("\"");
      members.put(
          isQuoted ? key.substring(1, key.length() - 1) : key.toLowerCase(Locale.ROOT),
          member.getValue());
    }
    return members;
  }

  private static boolean isTimestamp(DataType type) {
    return type == ScalarType.TIMESTAMP || type == ScalarType.DATE;
  }

  private static InvalidValueException expected(String what, JsonElement found) {
    return new InvalidValueException(
        "Expected " + what + ", but got " + Texts.shorten(found.toString(), 80));
  }
}
