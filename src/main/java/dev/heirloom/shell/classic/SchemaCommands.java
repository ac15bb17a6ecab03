package dev.heirloom.shell.classic;

import dev.heirloom.model.Replication;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Map;

/** The statements that create, change and drop things. Each prints the new schema's version. */
record SchemaCommands(ShellSession session) {

  void createKeyspace(String name, Map<String, SettingValue> settings) {
    String strategy =
        settings.containsKey(Settings.REPLICATION_FACTOR)
            ? "SimpleStrategy"
            : Replication.NETWORK_TOPOLOGY;
    KsDef keyspace = configured(new KsDef(name, strategy, List.of()), settings);
    changed(session.call(thrift -> thrift.system_add_keyspace(keyspace)));
  }

  void updateKeyspace(String name, Map<String, SettingValue> settings) {
    KsDef keyspace = configured(session.catalog().keyspace(name).setCf_defs(List.of()), settings);
    changed(session.call(thrift -> thrift.system_update_keyspace(keyspace)));
  }

  void dropKeyspace(String name) {
    String keyspace = session.catalog().keyspace(name).getName();
    String version = session.call(thrift -> thrift.system_drop_keyspace(keyspace));
    session.leave(keyspace);
    changed(version);
  }

  void createFamily(String name, Map<String, SettingValue> settings) {
    CfDef family = configured(new CfDef(session.catalog().currentKeyspace(), name), settings);
    changed(session.call(thrift -> thrift.system_add_column_family(family)));
  }

  void updateFamily(String name, Map<String, SettingValue> settings) {
    update(configured(session.catalog().definition(name), settings));
  }

  void dropFamily(String name) {
    String family = session.catalog().definition(name).getName();
    String version = session.call(thrift -> thrift.system_drop_column_family(family));
    session.catalog().assumptions(family).clear();
    changed(version);
  }

  void dropIndex(String familyName, Operand columnName) {
    AssumedTypes family = session.catalog().family(familyName);
    Bytes name = columnName.toBytes(family.cellNameType());
    CfDef definition = session.catalog().definition(familyName);
    ColumnDef column =
        definition.getColumn_metadata().stream()
            .filter(each -> each.isSetIndex_type() && Bytes.wrap(each.getName()).equals(name))
            .findAny()
            .orElseThrow(() -> new ShellException(family.name() + " has no index on that column"));
    column.unsetIndex_name();
    column.unsetIndex_type();
    column.unsetIndex_options();
    update(definition);
  }

  void truncate(String name) {
    String family = session.catalog().family(name).name();
    session.client().run(thrift -> thrift.truncate(family));
    session.print(name + " truncated.");
  }

  private void update(CfDef family) {
    changed(session.call(thrift -> thrift.system_update_column_family(family)));
  }

  private void changed(String schemaVersion) {
    session.catalog().refresh();
    session.print(schemaVersion);
  }

  /** Without options, cassandra-cli asks for one replica in the default snitch's data centre. */
  private static KsDef configured(KsDef keyspace, Map<String, SettingValue> settings) {
    Settings.apply(settings, keyspace);
    if (keyspace.getStrategy_class().endsWith(".NetworkTopologyStrategy")
        && keyspace.getStrategy_optionsSize() == 0) {
      keyspace.setStrategy_options(Map.of("datacenter1", "1"));
    }
    return keyspace;
  }

  private CfDef configured(CfDef family, Map<String, SettingValue> settings) {
    Settings.apply(settings, family);
    settings.keySet().stream()
        .filter(Settings.RETIRED::contains)
        .forEach(name -> session.output().note(name + " no longer has any effect."));
    return family;
  }
}
