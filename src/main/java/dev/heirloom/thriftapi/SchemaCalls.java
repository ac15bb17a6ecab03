package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.Catalog;
import dev.heirloom.thrift.Cassandra.describe_keyspace_args;
import dev.heirloom.thrift.Cassandra.describe_keyspaces_args;
import dev.heirloom.thrift.Cassandra.system_add_column_family_args;
import dev.heirloom.thrift.Cassandra.system_add_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_drop_column_family_args;
import dev.heirloom.thrift.Cassandra.system_drop_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_update_column_family_args;
import dev.heirloom.thrift.Cassandra.system_update_keyspace_args;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.NotFoundException;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** The methods that describe and change the schema. Each change returns the new version. */
record SchemaCalls(Catalog catalog) {

  List<KsDef> describeKeyspaces(ThriftSession session, describe_keyspaces_args args) {
    return catalog.schema().keyspaces().stream()
        .filter(keyspace -> session.maySee(keyspace.name()))
        .map(SchemaCalls::describe)
        .toList();
  }

  KsDef describeKeyspace(ThriftSession session, describe_keyspace_args args)
      throws NotFoundException {
    return describe(
        catalog.schema().findKeyspace(args.keyspace).orElseThrow(NotFoundException::new));
  }

  String addKeyspace(ThriftSession session, system_add_keyspace_args args) {
    KsDef definition = args.ks_def;
    for (CfDef family : definition.cf_defs) {
      if (!family.keyspace.equals(definition.name)) {
        throw invalid(
            "CfDef (" + family.name + ") had a keyspace definition that did not match KsDef");
      }
    }
    return change(schema -> withNewKeyspace(schema, definition));
  }

  String updateKeyspace(ThriftSession session, system_update_keyspace_args args) {
    KsDef definition = args.ks_def;
    if (!definition.cf_defs.isEmpty()) {
      throw invalid("Keyspace update must not contain any table definitions.");
    }
    return change(
        schema -> {
          if (schema.findKeyspace(definition.name).isEmpty()) {
            throw invalid("Keyspace " + definition.name + " does not exist");
          }
          return schema.alterKeyspace(
              definition.name, replication(definition), definition.durable_writes);
        });
  }

  String dropKeyspace(ThriftSession session, system_drop_keyspace_args args) {
    return change(schema -> schema.dropKeyspace(args.keyspace));
  }

  String addFamily(ThriftSession session, system_add_column_family_args args) {
    // Cassandra insists on a chosen keyspace, though the definition names its own.
    session.keyspace();
    return change(schema -> withNewFamily(schema, args.cf_def));
  }

  String updateFamily(ThriftSession session, system_update_column_family_args args) {
    return change(schema -> withChangedFamily(schema, args.cf_def));
  }

  String dropFamily(ThriftSession session, system_drop_column_family_args args) {
    return change(schema -> schema.dropTable(session.keyspace(), args.column_family));
  }

  private String change(UnaryOperator<Schema> change) {
    return catalog.change(change).version().toString();
  }

  private static Schema withNewKeyspace(Schema schema, KsDef sent) {
    Keyspace empty = new Keyspace(sent.name, replication(sent), sent.durable_writes, Map.of());
    Schema changed = schema.createKeyspace(empty);
    for (CfDef family : sent.cf_defs) {
      changed = withNewFamily(changed, family);
    }
    return changed;
  }

  private static Schema withNewFamily(Schema schema, CfDef definition) {
    Keyspace keyspace = schema.keyspaceForNewTable(definition.keyspace, definition.name);
    return schema.createTable(CfDefs.toTable(definition, keyspace, null));
  }

  private static Schema withChangedFamily(Schema schema, CfDef definition) {
    Table old = schema.table(definition.keyspace, definition.name);
    if (old.layout() == Layout.CQL) {
      throw invalid(
          "Cannot modify CQL3 table %s as it may break the schema. Use ALTER TABLE instead."
              .formatted(old.name()));
    }
    return schema.alterTable(CfDefs.toTable(definition, schema.keyspace(old.keyspace()), old));
  }

  private static Replication replication(KsDef definition) {
    return Replication.requested(
        definition.strategy_class, requireNonNullElse(definition.strategy_options, Map.of()));
  }

  /** CQL tables are left out, as in Cassandra: a CfDef cannot say what they are. */
  private static KsDef describe(Keyspace keyspace) {
    List<CfDef> families =
        keyspace.tables().values().stream()
            .filter(table -> table.layout() != Layout.CQL)
            .map(CfDefs::describe)
            .toList();
    return new KsDef(keyspace.name(), keyspace.replication().strategy(), families)
        .setStrategy_options(keyspace.replication().options())
        .setDurable_writes(keyspace.durableWrites());
  }
}
