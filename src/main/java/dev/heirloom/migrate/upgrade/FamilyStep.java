package dev.heirloom.migrate.upgrade;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.gateway.ClusterSurvey;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What one family needs on the way to Cassandra 5.0.
 *
 * @param kind the sort of family, in a word or two
 * @param refusals the calls that a gateway will refuse on it, once the step is taken
 * @param cautions what else will work differently
 */
record FamilyStep(
    String keyspace,
    String family,
    String kind,
    Action action,
    List<String> refusals,
    List<String> cautions) {
  enum Action {
    MOVE("upgrade-prepare moves it to a new table"),
    MOVE_COUNTERS("upgrade-prepare moves it to a new table, and PAUSES its writes meanwhile"),
    OPEN("upgrade-prepare drops its compact storage and rebuilds its indexes"),
    COPY_OUT("copy it out, drop it, and copy it back through a gateway"),
    REWRITE("move its data to a family of standard types, and drop it"),
    KEEP_COMPACT_STORAGE("nothing; NEVER drop its compact storage"),
    NOTHING("nothing");

    final String advice;

    Action(String advice) {
      this.advice = advice;
    }

    boolean isPreparation() {
      return this == MOVE || this == MOVE_COUNTERS || this == OPEN;
    }

    /** Whether a gateway cannot serve the family as it is. */
    boolean blocksGateway() {
      return this == COPY_OUT || this == REWRITE;
    }
  }

  /**
   * What decides a family's step, whether Thrift or CQL told it.
   *
   * @param isCompact whether its table is still the one that Thrift made
   * @param holdsLocks whether it has room for the cell by which a gateway tests that a row is
   *     absent
   */
  private record Shape(
      Layout layout,
      DataType keyType,
      DataType comparator,
      DataType valueType,
      boolean isCompact,
      boolean hasIndexes,
      boolean holdsLocks) {
    boolean isCounter() {
      return valueType == ScalarType.COUNTER;
    }

    boolean isComposite() {
      return layout != Layout.SUPER && comparator instanceof CompositeType;
    }

    String kind() {
      if (layout == Layout.SUPER) {
        return isCounter() ? "super counter" : "super";
      }
      if (isComposite()) {
        return "composite";
      }
      if (layout == Layout.STATIC) {
        return "static";
      }
      return isCounter() ? "counter" : "dynamic";
    }

    Action action(boolean needsPreparing) {
      if (!needsPreparing) {
        return isComposite() && isCompact ? Action.KEEP_COMPACT_STORAGE : Action.NOTHING;
      }
      if (layout != Layout.SUPER) {
        return Action.OPEN;
      }
      return isCounter() ? Action.MOVE_COUNTERS : Action.MOVE;
    }
  }

  /** From a node's Thrift port, which lists only the families that have their compact storage. */
  static FamilyStep of(CfDef family, boolean isDense) {
    String keyspace = family.getKeyspace();
    FamilyDefinition types;
    try {
      types = FamilyDefinition.of(family);
    } catch (InvalidValueException e) {
      return blocked(
          keyspace,
          family.getName(),
          "custom type",
          Action.REWRITE,
          String.valueOf(e.getMessage()));
    }
    List<IndexType> indexes =
        FamilyDefinition.columnsOf(family).stream()
            .filter(ColumnDef::isSetIndex_type)
            .map(ColumnDef::getIndex_type)
            .toList();
    Layout plain = isDense ? Layout.DENSE : Layout.STATIC;
    DataType values =
        DataType.named(requireNonNullElse(family.getDefault_validation_class(), "BytesType"));
    boolean holdsLocks =
        !isDense && List.of(ScalarType.BYTES, ScalarType.UTF8, ScalarType.ASCII).contains(values);
    Shape shape =
        new Shape(
            types.isSuper() ? Layout.SUPER : plain,
            types.keyType(),
            types.comparator(),
            values,
            true,
            !indexes.isEmpty(),
            holdsLocks);
    Optional<String> obstacle = isDense ? Optional.empty() : obstacle(shape, types);
    if (obstacle.isPresent()) {
      return blocked(keyspace, family.getName(), shape.kind(), Action.COPY_OUT, obstacle.get());
    }
    List<String> cautions = cautions(shape);
    if (indexes.contains(IndexType.CUSTOM) || family.getTriggersSize() > 0) {
      cautions.add("its custom index or trigger needs a class that is built for Cassandra 5.0");
    }
    return new FamilyStep(
        keyspace,
        family.getName(),
        shape.kind(),
        shape.action(shape.layout != Layout.DENSE),
        refusals(shape),
        cautions);
  }

  /** From a gateway's view of the cluster. */
  static FamilyStep of(ClusterSurvey.Entry entry) {
    Table table = entry.table();
    if (!entry.isThrifts()) {
      return ofCqlTable(table.keyspace(), table.name());
    }
    if (entry.obstacle() != null) {
      return blocked(
          table.keyspace(), table.name(), "not served", Action.COPY_OUT, entry.obstacle());
    }
    Shape shape =
        new Shape(
            table.layout(),
            table.keyType(),
            table.comparator(),
            table.valueType(),
            entry.isCompact(),
            !table.indexes().isEmpty(),
            entry.holdsLocks());
    return new FamilyStep(
        table.keyspace(),
        table.name(),
        shape.kind(),
        shape.action(entry.needsPreparing()),
        refusals(shape),
        cautions(shape));
  }

  static FamilyStep ofCqlTable(String keyspace, String table) {
    return new FamilyStep(
        keyspace,
        table,
        "CQL3 table",
        Action.NOTHING,
        List.of("get_slice and its kin; only CQL3 reaches it"),
        List.of());
  }

  /** A table that a node's Thrift port no longer describes, since a gateway made or prepared it. */
  static FamilyStep ofGateways(String keyspace, String table) {
    return new FamilyStep(
        keyspace,
        table,
        "prepared",
        Action.NOTHING,
        List.of(),
        List.of("check with --cql to see the calls that it refuses"));
  }

  String qualifiedName() {
    return keyspace + "." + family;
  }

  private static FamilyStep blocked(
      String keyspace, String family, String kind, Action action, String reason) {
    return new FamilyStep(keyspace, family, kind, action, List.of(), List.of(reason));
  }

  /** Why a gateway cannot serve a family that was made with declared columns, if it cannot. */
  private static Optional<String> obstacle(Shape shape, FamilyDefinition types) {
    if (shape.layout == Layout.SUPER) {
      return Optional.of("it declares subcolumns, so CQL hides the timestamps of the others");
    }
    if (shape.isComposite()) {
      return Optional.of("it declares columns, so Cassandra 3 would turn it into a CQL3 table");
    }
    return types.declaredColumns().keySet().stream()
            .allMatch(name -> Bytes.ofUtf8(name.toUtf8()).equals(name))
        ? Optional.empty()
        : Optional.of("CQL cannot name a declared column whose name is not UTF-8");
  }

  private static List<String> refusals(Shape shape) {
    List<String> refusals = new ArrayList<>();
    boolean staysCompact = shape.isCompact && shape.layout == Layout.DENSE;
    if (shape.isCounter()) {
      refusals.add("atomic_batch_mutate with other rows");
    } else if (shape.layout != Layout.SUPER) {
      if (!shape.holdsLocks) {
        refusals.add("cas that expects no row");
      }
      if (staysCompact) {
        refusals.add("a new index");
      }
    }
    if (staysCompact && shape.isCounter() && shape.isComposite()) {
      refusals.add("add and remove_counter on a name that lacks components");
    }
    if (shape.isCompact && shape.layout != Layout.SUPER && shape.keyType instanceof CompositeType) {
      refusals.add("a row key that lacks components");
    }
    if (shape.comparator instanceof DynamicCompositeType
        || (!shape.isCompact && shape.isComposite())) {
      refusals.add("a name with an empty reversed component");
    }
    return refusals;
  }

  private static List<String> cautions(Shape shape) {
    List<String> cautions = new ArrayList<>();
    if (shape.isCompact && shape.comparator.toString().contains(ScalarType.DATE.toString())) {
      cautions.add("CQL shows DateType as timestamp, which sorts dates before 1970 differently");
    }
    if (shape.isCompact && shape.keyType instanceof CompositeType) {
      cautions.add(
          "a stored row key that lacks components fails scans; rewrite any such row first");
    }
    if (shape.isCompact && shape.layout == Layout.DENSE && shape.hasIndexes) {
      cautions.add("its columns were declared after it was made, so a query by index scans it");
    }
    return cautions;
  }
}
