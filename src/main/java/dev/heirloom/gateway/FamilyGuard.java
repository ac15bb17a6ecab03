package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;

import dev.heirloom.cql.parse.SchemaChange;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps forwarded schema changes from taking a family away from its Thrift clients. */
final class FamilyGuard {
  private static final String ADVICE = "; use system_update_column_family";

  private FamilyGuard() {}

  static void check(SchemaChange.OfTable change, ClusterSchema snapshot) {
    Optional<StoredTable> table =
        snapshot.schema().findTable(change.keyspace(), change.table().name()).map(snapshot::stored);
    String comment = commentOf(change);
    if (comment != null
        && (comment.startsWith(DefinitionComment.MARK)
            || table.filter(DefinitionComment::isOn).isPresent())) {
      throw unsupported(change.table(), "that comment is for a Thrift definition" + ADVICE);
    }
    // Unless a table is compact, only its columns show that it is a family.
    if (reshapes(change)
        && table
            .filter(each -> !each.isDense() && FamilyInference.obstacle(each).isEmpty())
            .isPresent()) {
      throw unsupported(change.table(), "Thrift clients could no longer use it" + ADVICE);
    }
  }

  private static @Nullable String commentOf(SchemaChange change) {
    if (change instanceof SchemaChange.CreateTable create) {
      return create.properties().constants().get("comment");
    }
    return change instanceof SchemaChange.SetOptions alter
        ? alter.properties().constants().get("comment")
        : null;
  }

  private static boolean reshapes(SchemaChange change) {
    return change instanceof SchemaChange.AddColumns
        || change instanceof SchemaChange.RenameColumns;
  }
}
