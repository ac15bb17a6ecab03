package dev.heirloom.bulk.cql;

import static dev.heirloom.syntax.CqlText.quoteName;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.cql.CqlTypes;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Writes the statements that create a keyspace and what is in it, without their semicolons. */
public final class CreateScript {
  private CreateScript() {}

  public static String keyspace(KsDef keyspace) {
    Map<String, String> replication = new TreeMap<>(Map.of("class", keyspace.getStrategy_class()));
    replication.putAll(requireNonNullElse(keyspace.getStrategy_options(), Map.of()));
    return "CREATE KEYSPACE %s WITH replication = %s AND durable_writes = %s"
        .formatted(
            quoteName(keyspace.getName()), CqlText.quote(replication), keyspace.isDurable_writes());
  }

  public static String type(UserType type) {
    List<String> fields = new ArrayList<>();
    for (String name : type.fieldNames()) {
      fields.add(quoteName(name) + " " + CqlTypes.nameOf(type.fieldTypes().get(fields.size())));
    }
    return "CREATE TYPE "
        + quoteName(type.keyspace())
        + "."
        + quoteName(type.name())
        + block(fields);
  }

  /** The table without its indexes, and with those of its options that {@code keeps} accepts. */
  public static String table(TableDefinition table, Predicate<String> keeps) {
    List<String> lines = new ArrayList<>();
    for (TableColumn column : table.columns()) {
      String suffix = column.role() == Role.STATIC ? " static" : "";
      lines.add(column.quoted() + " " + CqlTypes.nameOf(column.type()) + suffix);
    }
    List<TableColumn> partition = table.columns(Role.PARTITION_KEY);
    List<TableColumn> clustering = table.columns(Role.CLUSTERING);
    String key = TableDefinition.names(partition);
    lines.add(
        "PRIMARY KEY (%s%s)"
            .formatted(
                partition.size() > 1 ? "(" + key + ")" : key,
                clustering.isEmpty() ? "" : ", " + TableDefinition.names(clustering)));

    List<String> options = new ArrayList<>();
    if (table.storage() != Storage.CQL) {
      options.add("COMPACT STORAGE");
    }
    if (clustering.stream().anyMatch(column -> column.type().isDescending())) {
      options.add(
          clustering.stream()
              .map(column -> column.quoted() + (column.type().isDescending() ? " DESC" : " ASC"))
              .collect(joining(", ", "CLUSTERING ORDER BY (", ")")));
    }
    table.options().keySet().stream()
        .filter(keeps)
        .forEach(name -> options.add(name + " = " + table.options().get(name)));
    String with = options.isEmpty() ? "" : " WITH " + String.join("\n    AND ", options);
    return "CREATE TABLE " + table.quoted() + block(lines) + with;
  }

  static String index(
      String keyspace, String table, String name, String target, Map<String, String> options) {
    String rest =
        "INDEX %s ON %s.%s (%s)"
            .formatted(quoteName(name), quoteName(keyspace), quoteName(table), target);
    Map<String, String> others = new TreeMap<>(options);
    String custom = others.remove("class_name");
    if (custom == null) {
      return "CREATE " + rest;
    }
    String with = others.isEmpty() ? "" : " WITH OPTIONS = " + CqlText.quote(others);
    return "CREATE CUSTOM " + rest + " USING " + CqlText.quote(custom) + with;
  }

  private static String block(List<String> lines) {
    return " (\n    " + String.join(",\n    ", lines) + "\n)";
  }
}
