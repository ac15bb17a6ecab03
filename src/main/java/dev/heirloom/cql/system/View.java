package dev.heirloom.cql.system;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * A system table: its definition, and how its rows are derived.
 *
 * @param definition what would follow its name in CREATE TABLE
 */
record View(String name, String definition, Function<Facts, Stream<Group>> groups) {
  /**
   * What one query may be told.
   *
   * @param keyspaces those that the caller may see
   */
  record Facts(Store store, Topology topology, UUID schemaVersion, List<Keyspace> keyspaces) {}

  /**
   * Rows that are only worked out if a query reads them.
   *
   * @param prefix the values with which the primary key of each of them starts
   * @param rows the other values, by the names of their columns
   */
  record Group(List<Object> prefix, Supplier<Stream<Map<String, Object>>> rows) {
    static Group ofOne(Object key, Map<String, Object> row) {
      return new Group(List.of(key), () -> Stream.of(row));
    }
  }

  /** For a feature that Heirloom lacks, but whose table drivers read. */
  static View empty(String name, String definition) {
    return new View(name, definition, facts -> Stream.empty());
  }

  /** A view whose primary key starts with a keyspace's name. */
  static View byKeyspace(
      String name, String definition, Function<Keyspace, Stream<Map<String, Object>>> rows) {
    return new View(
        name,
        definition,
        facts ->
            facts.keyspaces.stream()
                .map(keyspace -> new Group(List.of(keyspace.name()), () -> rows.apply(keyspace))));
  }

  /** A view whose primary key starts with a keyspace's name and a table's. */
  static View byTable(
      String name, String definition, BiFunction<Table, Facts, Stream<Map<String, Object>>> rows) {
    return new View(
        name,
        definition,
        facts ->
            facts.keyspaces.stream()
                .flatMap(keyspace -> keyspace.tables().values().stream())
                .map(
                    table ->
                        new Group(
                            List.of(table.keyspace(), table.name()),
                            () -> rows.apply(table, facts))));
  }
}
