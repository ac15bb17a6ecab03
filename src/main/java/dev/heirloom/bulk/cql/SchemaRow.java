package dev.heirloom.bulk.cql;

import static java.util.Objects.requireNonNullElse;

import com.google.gson.Gson;
import com.google.gson.JsonParser;
import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A row of a system table that describes the schema. Each release has its own set of columns. */
record SchemaRow(CqlSession.Answer answer, List<@Nullable Bytes> values) {
  static List<SchemaRow> select(CqlSession session, String table, String keyspace) {
    CqlSession.Answer answer =
        session.queryLocally(
            "SELECT * FROM %s WHERE keyspace_name = %s".formatted(table, CqlText.quote(keyspace)));
    return answer.rows().stream().map(row -> new SchemaRow(answer, row)).toList();
  }

  boolean has(String column) {
    return value(column) != null;
  }

  /** A text, or the empty one if there is none. */
  String text(String column) {
    return requireNonNullElse(value(column), Bytes.EMPTY).toUtf8();
  }

  /** An int, or 0 if there is none. */
  int number(String column) {
    Bytes value = value(column);
    return value == null ? 0 : value.getInt(0);
  }

  /** The elements of a collection of texts, or a map's keys and values in turn. */
  List<String> texts(String column) {
    Bytes value = value(column);
    return value == null
        ? List.of()
        : ((CollectionType) type(column)).decode(value).stream().map(Bytes::toUtf8).toList();
  }

  Map<String, String> map(String column) {
    List<String> items = texts(column);
    Map<String, String> map = new TreeMap<>();
    for (int i = 0; i < items.size(); i += 2) {
      map.put(items.get(i), items.get(i + 1));
    }
    return map;
  }

  /** Before Cassandra 3, a map is a text in JSON. */
  Map<String, String> jsonMap(String column) {
    Map<String, String> map = new TreeMap<>();
    if (text(column).startsWith("{")) {
      JsonParser.parseString(text(column))
          .getAsJsonObject()
          .asMap()
          .forEach((key, value) -> map.put(key, value.getAsString()));
    }
    return map;
  }

  /** The list ends at the first name that was never given. */
  List<String> jsonList(String column) {
    return has(column)
        ? Arrays.stream(new Gson().fromJson(text(column), String[].class))
            .takeWhile(Objects::nonNull)
            .toList()
        : List.of();
  }

  /** Those of these columns that have a value, with the value written in CQL. */
  SortedMap<String, String> literals(List<String> columns) {
    SortedMap<String, String> literals = new TreeMap<>();
    for (String column : columns) {
      Bytes value = value(column);
      if (value != null) {
        literals.put(column, CqlLiterals.format(type(column), value));
      }
    }
    return literals;
  }

  private DataType type(String column) {
    return answer.types().get(answer.names().indexOf(column));
  }

  private @Nullable Bytes value(String column) {
    int index = answer.names().indexOf(column);
    return index < 0 ? null : values.get(index);
  }
}
