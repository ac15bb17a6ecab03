package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Modification;
import dev.heirloom.cql.parse.Modification.Kind;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Layout;
import org.jspecify.annotations.Nullable;

/** Which modifications are legal. A write never searches: it must say which rows it means. */
final class WriteRules {
  private WriteRules() {}

  static void checkClauses(Modification statement, CqlTable table) {
    Modification.Using using = statement.using();
    if (statement.isConditional() && using.timestamp() != null) {
      throw invalid("Cannot provide custom timestamp for conditional updates");
    }
    if (!table.stored().isCounter()) {
      return;
    }
    if (statement.kind() == Kind.INSERT) {
      throw invalid("INSERT statements are not allowed on counter tables, use UPDATE instead");
    }
    if (statement.isConditional()) {
      throw invalid("Conditional updates are not supported on counter tables");
    }
    if (using.timestamp() != null || using.ttl() != null) {
      throw invalid(
          "Cannot provide custom %s for counter updates"
              .formatted(using.ttl() == null ? "timestamp" : "TTL"));
    }
  }

  static void checkWhere(Modification statement, CqlTable table, Where where, boolean onlyStatics) {
    if (!where.token().isEmpty()) {
      throw invalid("The token function cannot be used in " + statement.kind() + " statements");
    }
    if (!where.partition().unlisted().isEmpty()) {
      throw invalid(
          "Some partition key parts are missing: " + Column.names(where.partition().unlisted()));
    }
    if (!where.others().isEmpty()) {
      throw invalid(
          "Non PRIMARY KEY columns found in where clause: " + where.others().get(0).column());
    }
    ClusteringRestrictions clustering = where.clustering();
    if (statement.isConditional() && clustering.hasIn()) {
      throw invalid("IN on the clustering key columns is not supported with conditional updates");
    }
    if (onlyStatics && statement.kind() != Kind.INSERT && !clustering.isEmpty()) {
      throw invalid(
          "Invalid restrictions on clustering columns since the %s statement modifies only static columns"
              .formatted(statement.kind()));
    }
    if (!(onlyStatics && clustering.isEmpty())) {
      checkRows(statement, table, clustering);
    }
    if (statement.kind() == Kind.INSERT
        && lacksValue(statement, table)
        && table.cellNames().isDense()) {
      throw invalid(valueIsMandatory(table));
    }
  }

  /**
   * Why Cassandra 3.11 refuses a statement that 2.2 accepts, although a part of it does nothing.
   */
  static @Nullable String refusalSince3(
      Modification statement, CqlTable table, Where where, boolean onlyStatics) {
    if (statement.kind() == Kind.INSERT) {
      return lacksValue(statement, table) ? valueIsMandatory(table) : null;
    }
    boolean deletesColumns = statement.kind() == Kind.DELETE && !statement.assignments().isEmpty();
    return deletesColumns && !onlyStatics && !where.clustering().unlisted().isEmpty()
        ? columnsNeedRows(where.clustering())
        : null;
  }

  private static void checkRows(
      Modification statement, CqlTable table, ClusteringRestrictions clustering) {
    if (!clustering.unseekable().isEmpty()) {
      throw invalid(clustering.whyUnseekable());
    }
    if (clustering.unlisted().isEmpty()) {
      return;
    }
    String missing = Column.names(clustering.unlisted());
    if (statement.kind() == Kind.DELETE) {
      if (statement.isConditional()) {
        throw invalid(
            "DELETE statements must restrict all PRIMARY KEY columns with equality relations to use IF; missing "
                + missing);
      }
      if (!statement.assignments().isEmpty() && !allowsShortKey(table, clustering)) {
        throw invalid(columnsNeedRows(clustering));
      }
      return;
    }
    if (!clustering.range().isEmpty()) {
      throw invalid(
          "Slice restrictions are not supported on the clustering columns in UPDATE statements");
    }
    // A dynamic family's composite name may stop short of its last components.
    boolean shortName = table.layout() == Layout.DENSE && !clustering.isEmpty();
    if (!shortName) {
      throw invalid("Some clustering keys are missing: " + missing);
    }
  }

  /** Where Cassandra 2.2 lets a DELETE of columns leave out clustering columns. */
  private static boolean allowsShortKey(CqlTable table, ClusteringRestrictions clustering) {
    return clustering.isEmpty()
        ? table.layout() == Layout.CQL
        : table.layout() == Layout.DENSE && clustering.range().isEmpty() && !clustering.hasIn();
  }

  /** Only a CQL table has markers. Elsewhere a row without a value would have no cell. */
  private static boolean lacksValue(Modification insert, CqlTable table) {
    boolean keyIsCell = table.cellNames().isDense() && table.values().isEmpty();
    return table.layout() != Layout.CQL
        && !keyIsCell
        && insert.assignments().stream()
            .allMatch(each -> table.column(each.place().column()).isPrimaryKey());
  }

  private static String valueIsMandatory(CqlTable table) {
    return "Column "
        + Column.names(table.values())
        + " is mandatory for this COMPACT STORAGE table";
  }

  private static String columnsNeedRows(ClusteringRestrictions clustering) {
    return "Range deletions are not supported for specific columns; missing "
        + Column.names(clustering.unlisted());
  }
}
