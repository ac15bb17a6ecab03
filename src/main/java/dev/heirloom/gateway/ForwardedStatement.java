package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import dev.heirloom.cql.parse.CqlLexeme;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.cql.parse.Select;
import dev.heirloom.cql.parse.Statement;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.Aggregate;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.syntax.Lexeme;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A client's statement on its way to Cassandra, where it runs under the gateway's own role. So only
 * what Heirloom's parser has read in full is sent, and its rights are checked here.
 *
 * @param keyspace that of unqualified names
 */
record ForwardedStatement(String text, Statement parsed, @Nullable String keyspace) {

  void authorize(Permissions permissions, ClusterSchema snapshot) {
    parsed.authorize(permissions);
    parsed.authorize(
        (right, touched) -> {
          checkIsUsers(touched, snapshot.schema());
          return true;
        });
    if (parsed instanceof Statement.Explain) {
      throw invalid("The gateway cannot EXPLAIN, since Cassandra runs the query; use its tracing");
    }
    if (parsed instanceof SchemaChange.OfTable change) {
      FamilyGuard.check(change, snapshot);
    }
  }

  SimpleStatement request(Schema schema) {
    // Cassandra refuses a keyspace that does not exist, even where no name needs it.
    String known = keyspace != null && schema.userKeyspaces().containsKey(keyspace) ? keyspace : "";
    // The comment keeps prepared statements apart that the driver or Cassandra might take for one.
    String sent = lexemes() + " /* " + known + " " + schema.version() + " */";
    return SimpleStatement.builder(sent)
        .setKeyspace(known.isEmpty() ? null : CqlIdentifier.fromInternal(known))
        .setPageSize(cannotBePaged() ? Integer.MAX_VALUE : ClusterSession.PAGE_SIZE)
        .setIdempotence(parsed instanceof Select)
        .setTimeout(parsed instanceof Statement.Truncate ? DriverSetup.SCHEMA_LIMIT : null)
        .build();
  }

  /** The table, if this is a query whose pages are those of the table's rows. */
  Optional<Table> pagedTable(Schema schema) {
    return parsed instanceof Select select && !cannotBePaged() && !aggregates(select)
        ? schema.findTable(select.table().keyspace(), select.table().name())
        : Optional.empty();
  }

  private static boolean aggregates(Select select) {
    return select.selectors().stream()
        .map(Select.Selector::term)
        .anyMatch(ForwardedStatement::aggregates);
  }

  private static boolean aggregates(Term term) {
    return term instanceof Term.Call call
        && (Aggregate.named(call.function()).isPresent()
            || call.arguments().stream().anyMatch(ForwardedStatement::aggregates));
  }

  /** Without comments, so that Cassandra cannot find in one what the parser skipped. */
  private String lexemes() {
    StringJoiner lexemes = new StringJoiner(" ");
    Optional<Lexeme<CqlLexeme>> next = CqlLexeme.LEXER.next(text, 0);
    for (; next.isPresent(); next = CqlLexeme.LEXER.next(text, next.get().end())) {
      lexemes.add(next.get().text());
    }
    return lexemes.toString();
  }

  /** Cassandra sorts several partitions' rows only if it may fetch them all at once. */
  private boolean cannotBePaged() {
    return parsed instanceof Select select
        && !select.orderBy().isEmpty()
        && select.where().stream().anyMatch(relation -> relation.operator() == Operator.IN);
  }

  /** Cassandra's own keyspaces hold its roles' passwords, and every keyspace's schema. */
  private static void checkIsUsers(String keyspace, Schema schema) {
    if (keyspace.matches("(?i)system(_.*)?") && !schema.userKeyspaces().containsKey(keyspace)) {
      throw invalid("The gateway does not forward statements on Cassandra's keyspace " + keyspace);
    }
  }
}
