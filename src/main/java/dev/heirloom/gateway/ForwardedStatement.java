package dev.heirloom.gateway;

import static dev.heirloom.gateway.DriverErrors.unsupported;
import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Batch;
import dev.heirloom.cql.parse.CqlLexeme;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.Modification;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.QualifiedName;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.Aggregate;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.syntax.Lexeme;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A client's statement that may be on its way to Cassandra, where it runs under the gateway's own
 * role. So only what Heirloom's parser has read in full is sent, and its rights are checked here.
 *
 * @param keyspace that of unqualified names
 */
record ForwardedStatement(String text, Statement parsed, @Nullable String keyspace) {
  /** Reserved words after which a table's name follows. */
  private static final Set<String> BEFORE_TABLE =
      Set.of("from", "into", "update", "truncate", "on");

  /** Words that may stand between such a word and the name. */
  private static final Set<String> FILLERS = Set.of("table", "columnfamily", "if", "not");

  static ForwardedStatement parse(String text, @Nullable String keyspace) {
    return new ForwardedStatement(text, CqlParser.parse(text, keyspace), keyspace);
  }

  /**
   * Whether Heirloom's own engine must run it. Cassandra shows a family as it is stored, which is
   * not how 2.2 showed it.
   */
  boolean isLocal(ClusterSchema snapshot) {
    if (parsed instanceof Batch batch) {
      return allOrNone(
          batch.modifications().stream().map(write -> isFamily(write.table(), snapshot)).toList());
    }
    if (parsed instanceof SchemaChange.DropIndex drop) {
      return snapshot
          .schema()
          .findKeyspace(drop.keyspace())
          .flatMap(found -> found.tableWithIndex(drop.name()))
          .filter(snapshot::isFamily)
          .isPresent();
    }
    return parsed instanceof Statement.Use
        || (parsed instanceof SchemaChange.CreateTable create && create.compactStorage())
        || table().filter(name -> name.isSystemView() || isFamily(name, snapshot)).isPresent();
  }

  /** Whether a batch's statements are on families, given that of each. */
  static boolean allOrNone(List<Boolean> onFamilies) {
    if (onFamilies.contains(true) && onFamilies.contains(false)) {
      throw invalid(
          "The gateway cannot change column families and CQL tables in one batch; send two");
    }
    return onFamilies.contains(true);
  }

  void authorize(Permissions permissions, ClusterSchema snapshot) {
    parsed.authorize(permissions);
    parsed.authorize(
        (right, touched) -> {
          checkIsUsers(touched, snapshot.schema());
          return true;
        });
    if (parsed instanceof Statement.Explain) {
      throw invalid(
          "The gateway cannot EXPLAIN a query of a CQL table, since Cassandra runs it; use its tracing");
    }
    if (parsed instanceof SchemaChange.OfTable change) {
      checkComment(change, snapshot);
    }
    if (parsed instanceof SchemaChange.DropIndex drop
        && drop.name().startsWith(StoredTable.COPY_PREFIX)) {
      throw invalid(
          "Index "
              + drop.name()
              + " belongs to a column family; drop it by the name that the family gives it");
    }
  }

  /**
   * The text for Cassandra. It has no comments, so that Cassandra cannot find in one what the
   * parser skipped, and each table has its keyspace, since the gateway's connections are in none.
   */
  String qualified() {
    List<String> words = new ArrayList<>();
    Optional<Lexeme<CqlLexeme>> next = CqlLexeme.LEXER.next(text, 0);
    for (; next.isPresent(); next = CqlLexeme.LEXER.next(text, next.get().end())) {
      words.add(next.get().text());
    }
    StringJoiner sent = new StringJoiner(" ");
    boolean awaitsName = false;
    String previous = "";
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i).toLowerCase(Locale.ROOT);
      boolean isFiller =
          FILLERS.contains(word)
              || (word.equals("exists") && (previous.equals("if") || previous.equals("not")));
      if (awaitsName && !isFiller) {
        awaitsName = false;
        if (keyspace != null && (i + 1 == words.size() || !words.get(i + 1).equals("."))) {
          sent.add(CqlBuilder.identifier(keyspace)).add(".");
        }
      }
      awaitsName |= BEFORE_TABLE.contains(word) || (i == 1 && namesItsSubjectThird());
      sent.add(words.get(i));
      previous = word;
    }
    return sent.toString();
  }

  boolean isConditional() {
    return parsed instanceof Batch batch
        ? batch.modifications().stream().anyMatch(Modification::isConditional)
        : parsed instanceof Modification write && write.isConditional();
  }

  /** The table, if this is a query whose pages are those of the table's rows. */
  Optional<Table> pagedTable(Schema schema) {
    return parsed instanceof Select select && !cannotBePaged() && !aggregates(select)
        ? schema.findTable(select.table().keyspace(), select.table().name())
        : Optional.empty();
  }

  /** Cassandra sorts several partitions' rows only if it may fetch them all at once. */
  boolean cannotBePaged() {
    return parsed instanceof Select select
        && !select.orderBy().isEmpty()
        && select.where().stream().anyMatch(relation -> relation.operator() == Operator.IN);
  }

  private Optional<QualifiedName> table() {
    if (parsed instanceof Select select) {
      return Optional.of(select.table());
    }
    if (parsed instanceof Statement.Explain explain) {
      return Optional.of(explain.select().table());
    }
    if (parsed instanceof Modification write) {
      return Optional.of(write.table());
    }
    if (parsed instanceof Statement.Truncate truncate) {
      return Optional.of(truncate.table());
    }
    return parsed instanceof SchemaChange.OfTable change
        ? Optional.of(change.table())
        : Optional.empty();
  }

  /** A moved family's table counts too, so that it stays out of reach under its own name. */
  private static boolean isFamily(QualifiedName name, ClusterSchema snapshot) {
    return snapshot
        .schema()
        .findTable(name.keyspace(), name.name())
        .map(snapshot::isFamily)
        .orElseGet(() -> snapshot.isHidden(name.keyspace(), name.name()));
  }

  /** As in ALTER TABLE t, DROP TYPE t and DROP INDEX i. */
  private boolean namesItsSubjectThird() {
    return (parsed instanceof SchemaChange.OfTable && !(parsed instanceof SchemaChange.CreateIndex))
        || parsed instanceof SchemaChange.OfType
        || parsed instanceof SchemaChange.DropIndex;
  }

  private static boolean aggregates(Select select) {
    return !select.groupBy().isEmpty()
        || select.selectors().stream()
            .map(Select.Selector::term)
            .anyMatch(ForwardedStatement::aggregates);
  }

  /** Casts and fields count too, since they may hold an aggregate. */
  private static boolean aggregates(Term term) {
    return term instanceof Term.Cast
        || term instanceof Term.Field
        || (term instanceof Term.Call call
            && (Aggregate.named(call.function()).isPresent()
                || call.arguments().stream().anyMatch(ForwardedStatement::aggregates)));
  }

  /** Cassandra's own keyspaces hold its roles' passwords, and every keyspace's schema. */
  private static void checkIsUsers(String keyspace, Schema schema) {
    if (keyspace.matches("(?i)system(_.*)?") && !schema.userKeyspaces().containsKey(keyspace)) {
      throw invalid("The gateway does not forward statements on Cassandra's keyspace " + keyspace);
    }
  }

  /** A client may neither forge a Thrift definition nor replace a damaged one. */
  private static void checkComment(SchemaChange.OfTable change, ClusterSchema snapshot) {
    String comment = null;
    if (change instanceof SchemaChange.CreateTable create) {
      comment = create.properties().constants().get("comment");
    } else if (change instanceof SchemaChange.SetOptions alter) {
      comment = alter.properties().constants().get("comment");
    }
    Optional<StoredTable> table =
        snapshot.schema().findTable(change.keyspace(), change.table().name()).map(snapshot::stored);
    if (comment != null
        && (comment.startsWith(DefinitionComment.MARK)
            || table.filter(DefinitionComment::isOn).isPresent())) {
      throw unsupported(change.table(), "that comment is for a Thrift definition");
    }
  }
}
