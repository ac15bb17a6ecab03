package dev.heirloom.shell.cql;

import dev.heirloom.bulk.cql.CreateScript;
import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.model.Schema;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.syntax.Lexemes;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** {@code DESCRIBE}: lists names, or prints the statements that would create something again. */
record Describer(ServerLink connection, SchemaNames names, Output output) {
  static final List<String> SUBJECTS =
      List.of("KEYSPACE", "KEYSPACES", "SCHEMA", "TABLE", "TABLES", "TYPE", "TYPES");

  private record Name(KeyspaceDefinition keyspace, String name) {}

  /**
   * Answers the rest of a statement.
   *
   * @param nextName reads a name, quoted or not
   */
  void describe(Lexemes<?> in, Supplier<String> nextName) {
    List<String> lines;
    if (in.accept("KEYSPACES")) {
      lines = quoted(names.keyspaces());
    } else if (in.accept("TABLES") || in.accept("COLUMNFAMILIES")) {
      lines = quoted(read(current()).tableNames());
    } else if (in.accept("TYPES")) {
      lines = quoted(read(current()).types().stream().map(UserType::name).sorted().toList());
    } else if (in.accept("SCHEMA")) {
      lines =
          names.keyspaces().stream()
              .filter(name -> !Schema.isCassandrasOwn(name))
              .flatMap(name -> keyspace(read(name)).stream())
              .toList();
    } else if (in.accept("KEYSPACE")) {
      lines = keyspace(read(in.peek().isEmpty() ? current() : nextName.get()));
    } else if (in.accept("TYPE")) {
      lines = type(qualified(nextName.get(), in, nextName));
    } else if (in.accept("TABLE") || in.accept("COLUMNFAMILY")) {
      lines = table(qualified(nextName.get(), in, nextName));
    } else {
      String name = nextName.get();
      boolean isKeyspace = in.peek().isEmpty() && names.keyspaces().contains(name);
      lines = isKeyspace ? keyspace(read(name)) : table(qualified(name, in, nextName));
    }
    in.expectEnd();
    lines.forEach(output::line);
  }

  private Name qualified(String first, Lexemes<?> in, Supplier<String> nextName) {
    return in.accept(".")
        ? new Name(read(first), nextName.get())
        : new Name(read(current()), first);
  }

  private List<String> keyspace(KeyspaceDefinition keyspace) {
    List<String> lines = new ArrayList<>(statement(CreateScript.keyspace(keyspace.thrift())));
    keyspace.types().forEach(type -> lines.addAll(statement(CreateScript.type(type))));
    keyspace.tables().keySet().forEach(name -> lines.addAll(table(new Name(keyspace, name))));
    keyspace
        .views()
        .forEach(view -> lines.add("-- The materialized view " + view + " is left out."));
    return lines;
  }

  private static List<String> type(Name wanted) {
    return wanted.keyspace.types().stream()
        .filter(type -> type.name().equals(wanted.name))
        .map(type -> statement(CreateScript.type(type)))
        .findAny()
        .orElseThrow(() -> missing("type", wanted));
  }

  private static List<String> table(Name wanted) {
    TableDefinition table = wanted.keyspace.tables().get(wanted.name);
    if (table == null) {
      throw missing("table", wanted);
    }
    List<String> lines = new ArrayList<>(statement(CreateScript.table(table, option -> true)));
    table.indexes().forEach(index -> lines.addAll(statement(index)));
    if (wanted
        .keyspace
        .family(wanted.name)
        .map(FamilyDefinition::of)
        .filter(family -> isBeyondCql(family, table))
        .isPresent()) {
      lines.add(
          0,
          "CQL cannot create this family, and sees it as below. `show schema` in heirloom shell can.");
      return lines.stream().flatMap(String::lines).map(line -> "-- " + line).toList();
    }
    return lines;
  }

  /** CQL cannot declare columns in a dense family, or give a static one names that are not text. */
  private static boolean isBeyondCql(FamilyDefinition family, TableDefinition table) {
    if (table.storage() == Storage.DENSE) {
      return family.isSuper() || !family.declaredColumns().isEmpty();
    }
    return family.isSuper() || family.comparator() != ScalarType.UTF8;
  }

  private static ShellException missing(String kind, Name name) {
    return new ShellException(
        "Keyspace %s has no %s %s".formatted(name.keyspace.name(), kind, name.name));
  }

  private static List<String> statement(String text) {
    return List.of((text + ";\n").split("\n", -1));
  }

  private static List<String> quoted(List<String> names) {
    return names.stream().map(CqlText::quoteName).toList();
  }

  private KeyspaceDefinition read(String keyspace) {
    return KeyspaceDefinition.read(connection.cql(), keyspace);
  }

  private String current() {
    return connection
        .keyspace()
        .orElseThrow(() -> new ShellException("Choose a keyspace first, with USE"));
  }
}
