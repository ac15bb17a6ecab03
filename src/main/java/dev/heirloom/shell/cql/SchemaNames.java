package dev.heirloom.shell.cql;

import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.KsDef;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names of keyspaces and tables, and the words that completion offers. */
record SchemaNames(ServerLink connection) {
  private static final List<String> VERBS =
      words(
          "ALTER APPLY BEGIN CONSISTENCY CREATE DELETE DESCRIBE DROP EXIT EXPLAIN HELP INSERT"
              + " SELECT TRUNCATE UPDATE USE");
  private static final List<String> KEYWORDS =
      words(
          "ADD ALLOW AND APPLY ASC BATCH BY CLUSTERING COMPACT CONTAINS COUNTER DELETE DESC"
              + " DISTINCT EXISTS FILTERING FROM IF IN INDEX INSERT INTO KEY KEYSPACE LIMIT NOT ON"
              + " ORDER PRIMARY SELECT SET STATIC STORAGE TABLE TIMESTAMP TTL UNLOGGED UPDATE USING"
              + " VALUES WHERE WITH");

  private static final Pattern LAST_WORD = Pattern.compile("(\\b\\w++|\"\\w++\")(\\.?)\\s*+$");

  List<String> keyspaces() {
    return connection.client().call(thrift -> thrift.describe_keyspaces()).stream()
        .map(KsDef::getName)
        .sorted()
        .toList();
  }

  /** The keyspace with this name, or else one that differs only in letter case. */
  String keyspaceLike(String name) {
    List<String> all = keyspaces();
    return all.contains(name)
        ? name
        : all.stream().filter(name::equalsIgnoreCase).findFirst().orElse(name);
  }

  private List<String> tables(String keyspace) {
    return KeyspaceDefinition.read(connection.cql(), keyspace).tableNames();
  }

  List<String> wordsAfter(String beginning) {
    if (beginning.chars().filter(character -> character == '"').count() % 2 == 1) {
      return wordsAfter(beginning.substring(0, beginning.lastIndexOf('"'))).stream()
          .filter(word -> word.startsWith("\""))
          .map(word -> word.substring(1))
          .toList();
    }
    Matcher last = LAST_WORD.matcher(beginning);
    if (!last.find()) {
      return beginning.isBlank() ? VERBS : KEYWORDS;
    }
    if (!last.group(2).isEmpty()) {
      return quoted(tables(CqlText.name(last.group(1))).stream());
    }
    return switch (last.group(1).toUpperCase(Locale.ROOT)) {
      case "USE", "KEYSPACE" -> quoted(keyspaces().stream());
      case "FROM", "INTO", "ON", "TABLE", "TRUNCATE", "UPDATE" ->
          quoted(connection.keyspace().map(this::tables).orElseGet(this::keyspaces).stream());
      case "DESCRIBE" -> Describer.SUBJECTS;
      case "CONSISTENCY" -> Arrays.stream(ConsistencyLevel.values()).map(Enum::name).toList();
      default -> KEYWORDS;
    };
  }

  private static List<String> quoted(Stream<String> names) {
    return names.map(CqlText::quoteName).toList();
  }

  private static List<String> words(String text) {
    return List.of(text.split(" "));
  }
}
