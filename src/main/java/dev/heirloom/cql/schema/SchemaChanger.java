package dev.heirloom.cql.schema;

import static dev.heirloom.model.RequestException.misconfigured;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.SchemaChange.AddColumns;
import dev.heirloom.cql.parse.SchemaChange.AlterKeyspace;
import dev.heirloom.cql.parse.SchemaChange.ColumnDefinition;
import dev.heirloom.cql.parse.SchemaChange.CreateIndex;
import dev.heirloom.cql.parse.SchemaChange.CreateKeyspace;
import dev.heirloom.cql.parse.SchemaChange.CreateTable;
import dev.heirloom.cql.parse.SchemaChange.DropColumns;
import dev.heirloom.cql.parse.SchemaChange.DropIndex;
import dev.heirloom.cql.parse.SchemaChange.DropKeyspace;
import dev.heirloom.cql.parse.SchemaChange.DropTable;
import dev.heirloom.cql.parse.SchemaChange.OfTable;
import dev.heirloom.cql.parse.SchemaChange.Properties;
import dev.heirloom.cql.parse.SchemaChange.RenameColumns;
import dev.heirloom.cql.parse.SchemaChange.SetOptions;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Applies schema statements to a store's catalog. */
public final class SchemaChanger {
  private static final String REPLICATION = "replication";
  private static final String DURABLE_WRITES = "durable_writes";

  private final Store store;
  private final Timestamps clock;

  public SchemaChanger(Store store, Timestamps clock) {
    this.store = store;
    this.clock = clock;
  }

  public Result run(SchemaChange statement) {
    if (!(statement instanceof AddColumns || statement instanceof DropColumns)) {
      return change(statement);
    }
    // While a dropped column's cells are being erased, it must not be added again and written.
    synchronized (this) {
      return change(statement);
    }
  }

  private Result change(SchemaChange statement) {
    Schema before = store.catalog().schema();
    // An IF [NOT] EXISTS that has nothing to do must not give the schema a new version.
    if (apply(statement, before).equals(before)) {
      return Result.DONE;
    }
    DroppedCells dropped = new DroppedCells(store);
    if (statement instanceof AddColumns add) {
      dropped.erase(
          tableOf(add, before), add.columns().stream().map(ColumnDefinition::name).toList());
    }
    Schema after = store.catalog().change(schema -> apply(statement, schema));
    if (statement instanceof DropColumns drop) {
      dropped.erase(tableOf(drop, after), drop.columns());
    }
    return Result.SchemaChanged.of(statement, before);
  }

  private Schema apply(SchemaChange statement, Schema schema) {
    String keyspace = statement.keyspace();
    boolean exists = schema.findKeyspace(keyspace).isPresent();
    if (statement instanceof CreateKeyspace create) {
      return exists && create.ifNotExists() ? schema : createKeyspace(create, schema);
    }
    if (statement instanceof AlterKeyspace alter) {
      Keyspace changed = configured(schema.keyspace(keyspace), alter.properties());
      return schema.alterKeyspace(keyspace, changed.replication(), changed.durableWrites());
    }
    if (statement instanceof DropKeyspace drop) {
      return !exists && drop.ifExists() ? schema : schema.dropKeyspace(keyspace);
    }
    if (statement instanceof DropIndex drop) {
      return IndexChanges.drop(drop, schema);
    }
    if (statement instanceof SchemaChange.OfType ofType) {
      return TypeChanges.apply(ofType, schema);
    }
    return applyToTable((OfTable) statement, schema);
  }

  private Schema applyToTable(OfTable statement, Schema schema) {
    String name = statement.table().name();
    boolean exists = schema.findTable(statement.keyspace(), name).isPresent();
    if (statement instanceof CreateTable create) {
      Keyspace keyspace = schema.keyspaceForNewTable(create.keyspace(), name);
      Table table = NewTable.of(create, resolved(create.columns(), keyspace));
      return exists && create.ifNotExists() ? schema : schema.createTable(table);
    }
    if (statement instanceof DropTable drop) {
      return !exists && drop.ifExists() ? schema : schema.dropTable(drop.keyspace(), name);
    }
    return schema.alterTable(altered(statement, new CqlTable(tableOf(statement, schema)), schema));
  }

  private Table altered(OfTable statement, CqlTable table, Schema schema) {
    Keyspace keyspace = schema.keyspace(statement.keyspace());
    if (statement instanceof CreateIndex create) {
      return IndexChanges.create(create, table, keyspace);
    }
    if (statement instanceof SchemaChange.RetypeColumn retype) {
      return Alterations.retype(
          table, retype.column().name(), keyspace.resolve(retype.column().type()));
    }
    if (statement instanceof AddColumns add) {
      return Alterations.add(table, resolved(add.columns(), keyspace));
    }
    if (statement instanceof DropColumns drop) {
      return Alterations.drop(table, drop.columns(), drop.timestamp().orElseGet(clock::next));
    }
    if (statement instanceof RenameColumns rename) {
      return Alterations.rename(table, rename.newNames());
    }
    Properties properties = ((SetOptions) statement).properties();
    if (properties.constants().containsKey(OptionsReader.ID)) {
      throw misconfigured("Cannot alter table id.");
    }
    return OptionsReader.apply(properties, table.stored());
  }

  private static List<ColumnDefinition> resolved(
      List<ColumnDefinition> columns, Keyspace keyspace) {
    return columns.stream()
        .map(
            each ->
                new ColumnDefinition(each.name(), keyspace.resolve(each.type()), each.isStatic()))
        .toList();
  }

  private static Table tableOf(OfTable statement, Schema schema) {
    return schema.table(statement.keyspace(), statement.table().name());
  }

  private static Schema createKeyspace(CreateKeyspace create, Schema schema) {
    if (schema.userKeyspaces().containsKey(create.keyspace())) {
      throw RequestException.alreadyExists(
          create.keyspace(), "", "Cannot add existing keyspace \"" + create.keyspace() + "\"");
    }
    if (!create.properties().maps().containsKey(REPLICATION)) {
      throw misconfigured(
          "Missing mandatory replication strategy class. Give replication, such as"
              + " {'class': 'SimpleStrategy', 'replication_factor': 1}");
    }
    Keyspace blank = new Keyspace(create.keyspace(), Replication.LOCAL);
    return schema.createKeyspace(configured(blank, create.properties()));
  }

  private static Keyspace configured(Keyspace keyspace, Properties properties) {
    OptionsReader.refuseOthers(properties.constants().keySet(), DURABLE_WRITES);
    OptionsReader.refuseOthers(properties.maps().keySet(), REPLICATION);
    Replication replication = keyspace.replication();
    if (properties.maps().containsKey(REPLICATION)) {
      Map<String, String> options = new HashMap<>(properties.maps().get(REPLICATION));
      String strategy = options.remove("class");
      if (strategy == null) {
        throw misconfigured("Missing replication strategy class");
      }
      replication = OptionsReader.configuring(() -> Replication.requested(strategy, options));
    }
    String durable = properties.constants().get(DURABLE_WRITES);
    boolean durableWrites =
        durable == null ? keyspace.durableWrites() : durable.matches("(?i)1|true|yes");
    return new Keyspace(keyspace.name(), replication, durableWrites, keyspace.tables());
  }

  /**
   * Deletes the cells of dropped columns. This runs when a column is dropped, and again before it
   * is added back, in case a crash or a late writer left some.
   */
  private record DroppedCells(Store store) {
    private static final int CELLS_PER_WRITE = 1_000;

    void erase(Table table, List<String> columns) {
      Set<String> dropped = table.options().droppedColumns().keySet();
      Set<Bytes> names =
          columns.stream().filter(dropped::contains).map(Bytes::ofUtf8).collect(Collectors.toSet());
      if (names.isEmpty()) {
        return;
      }

      List<RowMutation> deletions = new ArrayList<>();
      try (Cursor<Row> rows =
          store.scan(table, KeyRange.ALL, List.of(), Selection.ALL, Consistency.ONE)) {
        for (Row row = rows.next(); row != null; row = rows.next()) {
          for (Cell cell = row.cells().next(); cell != null; cell = row.cells().next()) {
            if (names.contains(table.cells().columnNameIn(cell.name()))) {
              Change delete = new Change.Delete(cell.name(), cell.timestamp());
              deletions.add(new RowMutation(table, row.key(), List.of(delete)));
            }
            if (deletions.size() == CELLS_PER_WRITE) {
              write(deletions);
            }
          }
        }
      }
      write(deletions);
    }

    private void write(List<RowMutation> deletions) {
      store.write(deletions, Store.Atomicity.EACH_ROW, Consistency.ONE);
      deletions.clear();
    }
  }
}
