package dev.heirloom.cql.system;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.QualifiedName;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.cql.schema.NewTable;
import dev.heirloom.cql.schema.PartitionSource;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The registry of all views: their definitions, and their rows at one moment. */
public final class SystemTables {
  private static final String SYSTEM = "system";
  private static final String SYSTEM_SCHEMA = "system_schema";

  private final Map<QualifiedName, View> views = new HashMap<>();

  /** Parsed on first use, so that a server starts sooner. */
  private final Map<QualifiedName, Table> tables = new ConcurrentHashMap<>();

  private final Store store;
  private final Topology topology;

  public SystemTables(Store store, Topology topology) {
    this.store = store;
    this.topology = topology;
    register(SYSTEM, NodeViews.ALL);
    register(SYSTEM, LegacySchemaViews.ALL);
    register(SYSTEM, List.of(SizeEstimates.VIEW));
    register(SYSTEM_SCHEMA, SchemaViews.ALL);
  }

  private void register(String keyspace, List<View> added) {
    added.forEach(view -> views.put(new QualifiedName(keyspace, view.name()), view));
  }

  /** A view's definition, or a {@link dev.heirloom.model.RequestException} if there is none. */
  public Table table(QualifiedName name) {
    return tables.computeIfAbsent(name, this::define);
  }

  /** A view's rows now, without the keyspaces that the caller may not see. */
  public PartitionSource contents(CqlTable table, Permissions permissions) {
    QualifiedName name = new QualifiedName(table.stored().keyspace(), table.stored().name());
    Schema schema = store.catalog().schema();
    Stream<Keyspace> visible =
        schema.keyspaces().stream()
            .filter(
                each -> Schema.isSystemKeyspace(each.name()) || permissions.maySee(each.name()));
    if (name.keyspace().equals(SYSTEM_SCHEMA)) {
      // Tools such as cqlsh look a table up before they query it, so the views are listed too.
      visible =
          Stream.concat(visible, Stream.of(new Keyspace(SYSTEM_SCHEMA, Replication.LOCAL)))
              .map(this::withViews);
    }
    View.Facts facts = new View.Facts(store, topology, schema.version(), visible.toList());
    return new ViewContents(table, topology.partitioner(), view(name).groups().apply(facts));
  }

  private Keyspace withViews(Keyspace keyspace) {
    Keyspace listed = keyspace;
    for (QualifiedName name : views.keySet()) {
      if (name.keyspace().equals(keyspace.name())) {
        listed = listed.withTable(table(name));
      }
    }
    return listed;
  }

  private Table define(QualifiedName name) {
    String statement = "CREATE TABLE \"%s\" %s".formatted(name.name(), view(name).definition());
    return NewTable.of((SchemaChange.CreateTable) CqlParser.parse(statement, name.keyspace()));
  }

  private View view(QualifiedName name) {
    View view = views.get(name);
    if (view == null) {
      throw invalid("unconfigured table " + name.name());
    }
    return view;
  }
}
