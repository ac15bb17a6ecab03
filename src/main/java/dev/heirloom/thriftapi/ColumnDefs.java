package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Converts between a family's {@code column_metadata} and its declared columns and indexes. */
final class ColumnDefs {
  private ColumnDefs() {}

  /** Clients append to what was described, so the last definition of a name is the one meant. */
  static List<ColumnDef> declaredIn(CfDef family) {
    Map<Bytes, ColumnDef> byName = new LinkedHashMap<>();
    for (ColumnDef column : requireNonNullElse(family.column_metadata, List.<ColumnDef>of())) {
      byName.put(Bytes.wrap(column.name), column);
    }
    return List.copyOf(byName.values());
  }

  static ColumnSpec toColumn(ColumnDef definition, Table table) {
    Bytes name = Bytes.wrap(definition.name).copy();
    try {
      table.cells().innerNameType().validate(name);
    } catch (InvalidValueException e) {
      throw invalid(
          "Column name %s is not valid for comparator %s"
              .formatted(name.toHex(), table.cells().innerNameType()));
    }
    return new ColumnSpec(
        name, ColumnSpec.Role.REGULAR, DataType.named(definition.validation_class));
  }

  /** An index keeps its name through updates, and is given one if it has none. */
  static List<Index> toIndexes(
      List<ColumnDef> definitions, Table table, Keyspace keyspace, @Nullable Table old) {
    Set<String> taken = Index.namesIn(keyspace);
    List<Index> indexes = new ArrayList<>();
    for (ColumnDef definition : definitions) {
      if (isIndexed(definition, table)) {
        Bytes column = Bytes.wrap(definition.name).copy();
        String name = keptName(definition, old == null ? null : indexOn(column, old));
        if (name == null) {
          name = Index.defaultName(table, table.cells().innerNameType().format(column), taken);
        }
        taken.add(name);
        Map<String, String> options = requireNonNullElse(definition.index_options, Map.of());
        indexes.add(new Index(name, column, Index.Target.VALUES, Map.copyOf(options)));
      }
    }
    return indexes;
  }

  static List<ColumnDef> describe(Table table) {
    return table.columns(ColumnSpec.Role.REGULAR).stream()
        .map(column -> describe(column, indexOn(column.name(), table)))
        .toList();
  }

  private static ColumnDef describe(ColumnSpec column, @Nullable Index index) {
    ColumnDef definition = new ColumnDef(column.name().toBuffer(), column.type().toString());
    if (index != null) {
      definition
          .setIndex_type(IndexType.KEYS)
          .setIndex_name(index.name())
          .setIndex_options(index.options().isEmpty() ? null : index.options());
    }
    return definition;
  }

  private static boolean isIndexed(ColumnDef definition, Table table) {
    if (definition.index_type == null) {
      if (definition.index_name != null) {
        throw invalid("Index name cannot be set without index type");
      }
      return false;
    }
    if (table.layout() == Layout.SUPER) {
      throw invalid("Secondary indexes are not supported on super column families");
    }
    if (definition.index_type == IndexType.CUSTOM) {
      throw invalid("An index must be of type KEYS: Heirloom loads no class that a client names");
    }
    // Cassandra accepts an index on a counter, though no call can use it.
    return !table.isCounter();
  }

  private static @Nullable String keptName(ColumnDef definition, @Nullable Index old) {
    if (old == null) {
      return definition.index_name;
    }
    if (definition.index_name != null && !definition.index_name.equals(old.name())) {
      throw invalid(
          "Can't modify index name: was '%s' changed to '%s'."
              .formatted(old.name(), definition.index_name));
    }
    return old.name();
  }

  private static @Nullable Index indexOn(Bytes column, Table table) {
    return table.indexes().stream()
        .filter(index -> index.column().equals(column))
        .findAny()
        .orElse(null);
  }
}
