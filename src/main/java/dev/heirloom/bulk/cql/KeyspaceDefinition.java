package dev.heirloom.bulk.cql;

import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * A keyspace, as a server describes it through Thrift and its system tables.
 *
 * @param thrift what Thrift says of it, which leaves out the CQL tables
 * @param types its user types, each after those that it uses
 * @param tables its CQL tables and, as CQL sees them, its families
 * @param views the names of its materialized views
 */
public record KeyspaceDefinition(
    KsDef thrift,
    List<UserType> types,
    SortedMap<String, TableDefinition> tables,
    List<String> views) {

  /** The options that every release keeps in a column of the same name and meaning. */
  static final List<String> PLAIN_OPTIONS =
      List.of(
          "bloom_filter_fp_chance",
          "caching",
          "comment",
          "default_time_to_live",
          "gc_grace_seconds",
          "max_index_interval",
          "memtable_flush_period_in_ms",
          "min_index_interval",
          "read_repair_chance",
          "speculative_retry");

  /** Asks the server. A keyspace that does not exist is a {@link HeirloomException}. */
  public static KeyspaceDefinition read(CqlSession session, String name) {
    KsDef thrift = session.client().describeKeyspace(name);
    if (session.release().isEmpty()) {
      return new KeyspaceDefinition(thrift, List.of(), new TreeMap<>(), List.of());
    }
    return session.isBefore3()
        ? new RemoteSchemaBefore3(session, thrift).read()
        : new RemoteSchemaSince3(session, thrift).read();
  }

  public String name() {
    return thrift.getName();
  }

  public Optional<CfDef> family(String name) {
    return thrift.getCf_defs().stream().filter(each -> each.getName().equals(name)).findAny();
  }

  /** The names of its families and CQL tables, in order. */
  public List<String> tableNames() {
    Stream<String> families = thrift.getCf_defs().stream().map(CfDef::getName);
    return Stream.concat(families, tables.keySet().stream()).distinct().sorted().toList();
  }
}
