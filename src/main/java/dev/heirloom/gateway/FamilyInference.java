package dev.heirloom.gateway;

import dev.heirloom.model.CellLayout;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.ColumnSpec.Role;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Works out how Thrift clients see each of Cassandra's tables. */
final class FamilyInference {
  /** What Cassandra 3 calls the columns that a family did not name. */
  private static final Pattern GENERATED_NAME = Pattern.compile("(key|column|value)\\d*");

  private FamilyInference() {}

  static DefinitionComment of(StoredTable stored) {
    if (!holdsCells(stored)) {
      return new DefinitionComment(cqlTable(stored));
    }
    return DefinitionComment.read(stored)
        .orElseGet(() -> new DefinitionComment(upgradedFamily(stored)));
  }

  /** Why a {@link FamilyMapping} cannot serve the table, if so. */
  static Optional<String> obstacle(StoredTable stored) {
    if (hasMapOfSubcolumns(stored)) {
      return Optional.of(
          "CQL hides the timestamps of a super family that declares subcolumns or has lost its"
              + " compact storage; copy it into a new one");
    }
    if (!holdsCells(stored)) {
      return Optional.of(
          stored.isDense() || stored.isStaticCompact()
              ? "one of its columns has a type that Heirloom does not know; query it with CQL"
              : "it is a CQL table, whose cells Cassandra 5 hides; query it with CQL");
    }
    if (DefinitionComment.isOn(stored) && DefinitionComment.read(stored).isEmpty()) {
      return Optional.of("the Thrift definition in its comment is damaged; restore the comment");
    }
    if (!stored.isDense() && !stored.columns().stream().allMatch(FamilyInference::isAddressable)) {
      return Optional.of(
          "CQL cannot address a declared column whose name is not UTF-8; copy it into a new family");
    }
    return Optional.empty();
  }

  /** Whether Thrift clients have used it, or could have. */
  static boolean isThrifts(StoredTable stored) {
    return stored.isDense()
        || stored.isStaticCompact()
        || hasMapOfSubcolumns(stored)
        || holdsCells(stored);
  }

  /** Whether it is compact, or has the columns that remain after DROP COMPACT STORAGE. */
  private static boolean holdsCells(StoredTable stored) {
    List<StoredColumn> values = stored.columns(Role.REGULAR);
    List<StoredColumn> clustering = stored.columns(Role.CLUSTERING);
    if (values.size() != 1
        || clustering.isEmpty()
        || hasMapOfSubcolumns(stored)
        || !stored.columns().stream().allMatch(StoredColumn::hasThriftType)) {
      return false;
    }
    if (stored.isDense() || stored.isStaticCompact() || stored.isSuper()) {
      return true;
    }
    DataType nameType = clustering.get(0).type();
    return hasGeneratedName(values.get(0))
        && clustering.stream().allMatch(FamilyInference::hasGeneratedName)
        && stored.columns(Role.STATIC).stream()
            .allMatch(declared -> clustering.size() == 1 && nameType.accepts(declared.name()));
  }

  private static Table upgradedFamily(StoredTable stored) {
    List<DataType> nameTypes = typesOf(stored, Role.CLUSTERING);
    boolean isStatic =
        stored.isStaticCompact() || (!stored.isDense() && !stored.columns(Role.STATIC).isEmpty());
    List<ColumnSpec> columns = new ArrayList<>();
    if (stored.columns().stream()
        .anyMatch(column -> column.role() != Role.STATIC && !hasGeneratedName(column))) {
      stored.columns(Role.PARTITION_KEY).forEach(column -> columns.add(column.as(column.role())));
      if (!isStatic) {
        stored.columns(Role.CLUSTERING).forEach(column -> columns.add(column.as(column.role())));
        columns.add(stored.columns(Role.REGULAR).get(0).as(Role.COMPACT_VALUE));
      }
    }
    stored.columns(Role.STATIC).forEach(column -> columns.add(column.as(Role.REGULAR)));
    Layout plain = isStatic ? Layout.STATIC : Layout.DENSE;
    return table(
            stored,
            stored.isSuper() ? Layout.SUPER : plain,
            stored.splitsNames() ? new CompositeType(nameTypes) : nameTypes.get(0),
            typesOf(stored, Role.REGULAR).get(0))
        .withColumns(columns);
  }

  /** Only its definition is of use: to the system tables, and to keep its name from being taken. */
  private static Table cqlTable(StoredTable stored) {
    List<DataType> nameTypes = new ArrayList<>(typesOf(stored, Role.CLUSTERING));
    nameTypes.add(ScalarType.UTF8);
    Map<Bytes, CollectionType> collections = new HashMap<>();
    for (StoredColumn column : stored.columns()) {
      if (column.type() instanceof CollectionType collection && !collection.frozen()) {
        collections.put(column.name(), collection);
      } else if (column.type() instanceof UserType user && !user.frozen()) {
        collections.put(column.name(), UserType.FIELD_CELLS);
      }
    }
    if (!collections.isEmpty()) {
      nameTypes.add(new ColumnToCollectionType(collections));
    }
    DataType values = stored.flags().contains("counter") ? ScalarType.COUNTER : ScalarType.BYTES;
    return table(stored, Layout.CQL, new CompositeType(nameTypes), values)
        .withColumns(stored.columns().stream().map(column -> column.as(column.role())).toList());
  }

  private static Table table(
      StoredTable stored, Layout layout, DataType comparator, DataType valueType) {

    List<Index> indexes = new ArrayList<>();
    stored
        .indexes()
        .forEach(
            (column, index) ->
                indexes.add(new Index(index.name(), column.name(), Index.Target.VALUES, Map.of())));
    return new Table(
        stored.id(),
        stored.keyspace(),
        stored.name(),
        layout,
        CellLayout.joined(typesOf(stored, Role.PARTITION_KEY)),
        comparator,
        valueType,
        Map.of(),
        indexes,
        stored.options());
  }

  private static List<DataType> typesOf(StoredTable stored, Role role) {
    return stored.columns(role).stream().map(StoredColumn::type).toList();
  }

  private static boolean hasMapOfSubcolumns(StoredTable stored) {
    return stored.columns().stream().anyMatch(column -> column.name().isEmpty());
  }

  private static boolean hasGeneratedName(StoredColumn column) {
    return GENERATED_NAME.matcher(column.shownName()).matches();
  }

  private static boolean isAddressable(StoredColumn column) {
    return Bytes.ofUtf8(column.name().toUtf8()).equals(column.name());
  }
}
