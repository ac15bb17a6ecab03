package dev.heirloom.shell.classic;

import static java.util.stream.Collectors.joining;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@code describe} and {@code show keyspaces}. Scripts read these labels, so they are frozen. */
record Descriptions(ShellSession session) {

  void cluster() {
    session.print("Cluster Information:");
    field(3, "Name", session.call(thrift -> thrift.describe_cluster_name()));
    field(3, "Snitch", session.call(thrift -> thrift.describe_snitch()));
    field(3, "Partitioner", session.call(thrift -> thrift.describe_partitioner()));
    field(3, "Schema versions", "");
    String indent = session.output().isTerminal() ? " ".repeat(8) : "\t";
    for (var version : session.call(thrift -> thrift.describe_schema_versions()).entrySet()) {
      session.print(indent + version.getKey() + ": " + version.getValue());
      session.print("");
    }
  }

  void keyspaces() {
    session.catalog().keyspaces().forEach(this::keyspace);
  }

  /** A name is first taken for a keyspace's. Without one, the current keyspace is meant. */
  void keyspaceOrFamily(Optional<String> givenName) {
    String name = givenName.orElseGet(session.catalog()::currentKeyspace);
    if (session.catalog().findKeyspace(name).isEmpty() && session.keyspace().isPresent()) {
      family(session.catalog().definition(name));
    } else {
      keyspace(session.catalog().keyspace(name));
    }
  }

  private void keyspace(KsDef keyspace) {
    field(0, "Keyspace", keyspace.getName() + ":");
    field(2, "Replication Strategy", keyspace.getStrategy_class());
    field(2, "Durable Writes", keyspace.isDurable_writes());
    field(
        4,
        "Options",
        SchemaLookup.optionsOf(keyspace.getStrategy_options()).entrySet().stream()
            .map(option -> option.getKey() + ":" + option.getValue())
            .collect(joining(", ", "[", "]")));
    session.print("  Column Families:");
    SchemaLookup.familiesOf(keyspace).forEach(this::family);
  }

  private void family(CfDef definition) {
    boolean isSuper = AssumedTypes.isSuper(definition);
    field(4, "ColumnFamily", definition.getName() + (isSuper ? " (Super)" : ""));
    if (definition.isSetComment() && !definition.getComment().isEmpty()) {
      session.print("    \"" + definition.getComment() + "\"");
    }
    field(6, "Key Validation Class", definition.getKey_validation_class());
    field(6, "Default column value validator", definition.getDefault_validation_class());
    String inner = isSuper ? "/" + definition.getSubcomparator_type() : "";
    field(6, "Cells sorted by", definition.getComparator_type() + inner);
    tuning(definition);
    List<ColumnDef> columns = FamilyDefinition.columnsOf(definition);
    if (!columns.isEmpty()) {
      session.print("      Column Metadata:");
      for (ColumnDef column : columns) {
        column(column, AssumedTypes.columnNameType(definition));
      }
    }
    field(6, "Compaction Strategy", definition.getCompaction_strategy());
    options("Compaction Strategy Options", definition.getCompaction_strategy_options());
    options("Compression Options", definition.getCompression_options());
  }

  private void tuning(CfDef family) {
    field(6, "GC grace seconds", family.getGc_grace_seconds());
    field(
        6,
        "Compaction min/max thresholds",
        family.getMin_compaction_threshold() + "/" + family.getMax_compaction_threshold());
    field(6, "Read repair chance", family.getRead_repair_chance());
    field(6, "DC Local Read repair chance", family.getDclocal_read_repair_chance());
    field(6, "Caching", family.getCaching());
    field(6, "Default time to live", family.getDefault_time_to_live());
    field(6, "Bloom Filter FP chance", orDefault(family, CfDef._Fields.BLOOM_FILTER_FP_CHANCE));
    field(6, "Index interval", orDefault(family, CfDef._Fields.INDEX_INTERVAL));
    field(6, "Speculative Retry", family.getSpeculative_retry());
  }

  private static Object orDefault(CfDef family, CfDef._Fields field) {
    return family.isSet(field) ? family.getFieldValue(field) : "default";
  }

  private void column(ColumnDef column, DataType nameType) {
    Bytes name = Bytes.wrap(column.getName());
    String printed = CellText.name(nameType, name);
    Optional<String> asText =
        nameType == ScalarType.BYTES ? CellText.text(ScalarType.UTF8, name) : Optional.empty();
    field(8, "Column Name", asText.map(text -> text + " (" + printed + ")").orElse(printed));
    field(10, "Validation Class", column.getValidation_class());
    field(10, "Index Name", column.getIndex_name());
    field(10, "Index Type", column.getIndex_type());
    if (column.isSetIndex_options()) {
      field(10, "Index Options", SchemaLookup.optionsOf(column.getIndex_options()));
    }
  }

  private void options(String heading, @Nullable Map<String, String> options) {
    if (options != null && !options.isEmpty()) {
      session.print("      " + heading + ":");
      SchemaLookup.optionsOf(options).forEach((name, value) -> field(8, name, value));
    }
  }

  private void field(int indent, String label, @Nullable Object value) {
    if (value != null) {
      session.print(" ".repeat(indent) + label + ": " + value);
    }
  }
}
