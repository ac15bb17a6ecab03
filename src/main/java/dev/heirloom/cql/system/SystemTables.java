package dev.heirloom.cql.system;

import static java.util.Objects.requireNonNull;

import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.QualifiedName;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.NewTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The definitions of the five views, and their rows at one moment. */
public final class SystemTables {
  private static final List<String> DEFINITIONS =
      List.of(
          """
          local (key text PRIMARY KEY, bootstrapped text, broadcast_address inet, cluster_name text,
            cql_version text, data_center text, gossip_generation int, host_id uuid,
            listen_address inet, native_protocol_version text, partitioner text, rack text,
            release_version text, rpc_address inet, schema_version uuid, thrift_version text,
            tokens set<text>, truncated_at map<uuid, blob>)""",
          """
          peers (peer inet PRIMARY KEY, data_center text, host_id uuid, preferred_ip inet,
            rack text, release_version text, rpc_address inet, schema_version uuid,
            tokens set<text>)""",
          """
          schema_keyspaces (keyspace_name text PRIMARY KEY, durable_writes boolean,
            strategy_class text, strategy_options text) WITH COMPACT STORAGE""",
          """
          schema_columnfamilies (keyspace_name text, columnfamily_name text,
            bloom_filter_fp_chance double, caching text, cf_id uuid, comment text,
            compaction_strategy_class text, compaction_strategy_options text, comparator text,
            compression_parameters text, default_time_to_live int, default_validator text,
            dropped_columns map<text, bigint>, gc_grace_seconds int, is_dense boolean,
            key_validator text, local_read_repair_chance double, max_compaction_threshold int,
            max_index_interval int, memtable_flush_period_in_ms int, min_compaction_threshold int,
            min_index_interval int, read_repair_chance double, speculative_retry text,
            subcomparator text, type text, PRIMARY KEY (keyspace_name, columnfamily_name))""",
          """
          schema_columns (keyspace_name text, columnfamily_name text, column_name text,
            component_index int, index_name text, index_options text, index_type text, type text,
            validator text, PRIMARY KEY (keyspace_name, columnfamily_name, column_name))""");

  private final Map<String, Table> tables = new HashMap<>();
  private final Store store;
  private final Topology node;

  public SystemTables(Store store, Topology node) {
    this.store = store;
    this.node = node;
    for (String definition : DEFINITIONS) {
      Statement create = CqlParser.parse("CREATE TABLE " + definition, "system");
      Table table = NewTable.of((SchemaChange.CreateTable) create);
      tables.put(table.name(), table);
    }
  }

  /** The table of a name that {@link QualifiedName#isSystemView is a view}. */
  public Table table(QualifiedName name) {
    return requireNonNull(tables.get(name.name()));
  }

  /** A view's rows now, without the keyspaces that the caller may not see. */
  public PartitionSource contents(CqlTable view, Permissions permissions) {
    Schema schema = store.catalog().schema();
    List<Keyspace> visible =
        schema.keyspaces().stream()
            .filter(each -> Schema.isSystemKeyspace(each.name()) || permissions.maySee(each.name()))
            .toList();
    Stream<Table> families = visible.stream().flatMap(each -> each.tables().values().stream());
    NodeRows nodes = new NodeRows(node, node.settings().listen(), schema.version());
    Stream<Map<String, Object>> rows =
        switch (view.stored().name()) {
          case "local" -> Stream.of(nodes.local());
          case "peers" -> nodes.peers();
          case "schema_keyspaces" -> visible.stream().map(SchemaRows::ofKeyspace);
          case "schema_columnfamilies" -> families.map(SchemaRows::ofTable);
          default -> families.flatMap(SchemaRows::ofColumns);
        };
    View contents = new View(view, store.ring().partitioner());
    rows.forEach(contents::add);
    return contents;
  }
}
