package dev.heirloom.migrate.upgrade;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;

/**
 * What one family needs on the way to Cassandra 5.0.
 *
 * @param kind the sort of family, in a word or two
 * @param cautions what will work differently afterwards
 */
record FamilyStep(
    String keyspace, String family, String kind, Action action, List<String> cautions) {
  enum Action {
    MOVE_OUT("copy it out and drop it BEFORE the upgrade, and copy it back afterwards"),
    REWRITE("move its data to a family of standard types and drop it BEFORE the upgrade"),
    DROP_COMPACT_STORAGE("DROP COMPACT STORAGE, AFTER the upgrade"),
    KEEP_COMPACT_STORAGE("nothing; NEVER drop its compact storage"),
    USE_CQL("nothing; the gateway serves it to CQL3 calls ONLY"),
    NOTHING("nothing");

    final String advice;

    Action(String advice) {
      this.advice = advice;
    }

    boolean blocksUpgrade() {
      return this == MOVE_OUT || this == REWRITE;
    }
  }

  static FamilyStep of(CfDef family, boolean isDense) {
    FamilyDefinition types;
    try {
      types = FamilyDefinition.of(family);
    } catch (InvalidValueException e) {
      return step(family, "custom type", Action.REWRITE, List.of(String.valueOf(e.getMessage())));
    }
    List<String> cautions = cautions(family, types, isDense);
    if (types.isSuper()) {
      return step(family, types.isCounter() ? "super counter" : "super", Action.MOVE_OUT, cautions);
    }
    if (types.comparator() instanceof CompositeType) {
      if (!isDense) {
        cautions.add("it declares columns, so Cassandra 3 would turn it into a CQL3 table");
        return step(family, "composite", Action.MOVE_OUT, cautions);
      }
      return step(family, "composite", Action.KEEP_COMPACT_STORAGE, cautions);
    }
    if (!isDense) {
      if (!types.declaredColumns().keySet().stream().allMatch(FamilyStep::isUtf8)) {
        cautions.add("CQL cannot name a declared column whose name is not UTF-8");
        return step(family, "static", Action.MOVE_OUT, cautions);
      }
      return step(family, "static", Action.DROP_COMPACT_STORAGE, cautions);
    }
    return step(family, types.isCounter() ? "counter" : "dynamic", Action.NOTHING, cautions);
  }

  static FamilyStep ofCqlTable(String keyspace, String table) {
    return new FamilyStep(keyspace, table, "CQL3 table", Action.USE_CQL, List.of());
  }

  String qualifiedName() {
    return keyspace + "." + family;
  }

  private static FamilyStep step(CfDef family, String kind, Action action, List<String> cautions) {
    return new FamilyStep(family.getKeyspace(), family.getName(), kind, action, cautions);
  }

  private static boolean isUtf8(Bytes name) {
    return Bytes.ofUtf8(name.toUtf8()).equals(name);
  }

  private static List<String> cautions(CfDef family, FamilyDefinition types, boolean isDense) {
    List<String> cautions = new ArrayList<>();
    if (types.comparator().toString().contains(ScalarType.DATE.toString())) {
      cautions.add("CQL shows DateType as timestamp, which sorts dates before 1970 differently");
    }
    if (types.isCounter() && types.comparator() instanceof CompositeType && !types.isSuper()) {
      cautions.add(
          "a counter whose name has too few components becomes read-only;"
              + " if there are any, treat the family as a super one");
    }
    if (types.keyType() instanceof CompositeType) {
      cautions.add("a row key with too few components will fail scans; rewrite any such row first");
    }
    List<IndexType> indexes =
        FamilyDefinition.columnsOf(family).stream()
            .filter(column -> column.isSetIndex_type())
            .map(column -> column.getIndex_type())
            .toList();
    if (isDense && !indexes.isEmpty()) {
      cautions.add("its columns were declared after it was made, so its indexes will find nothing");
    }
    if (indexes.contains(IndexType.CUSTOM) || family.getTriggersSize() > 0) {
      cautions.add("its custom index or trigger needs a class that is built for Cassandra 5.0");
    }
    return cautions;
  }
}
