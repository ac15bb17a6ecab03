package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.cql.SimpleStatementBuilder;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes one request of statements that Cassandra is to apply together. */
final class Batches {
  /** The protocol counts a batch's statements in 16 bits. */
  private static final int MOST_PARTS = 0xffff;

  /** A little less than the 16 MiB that Cassandra takes in one message by default. */
  private static final long LARGEST_MESSAGE = 15 << 20;

  /** The bytes of a prepared statement's id, and of the lengths of its values. */
  private static final int STATEMENT_OVERHEAD = 48;

  /** More than these in one text take Cassandra so long to read that the write times out. */
  private static final int MOST_IN_ONE_TEXT = 2_000;

  private static final Pattern NAME_OR_MARKER = Pattern.compile("\"[^\"]*\"|\\?");

  private Batches() {}

  static Statement<?> of(
      ClusterSession session, DefaultBatchType type, List<CqlBuilder> statements) {
    if (statements.size() == 1) {
      return session.bind(statements.get(0)).build();
    }
    if (statements.size() > MOST_PARTS) {
      throw RequestException.invalid(
          "Cassandra applies at most %d changes together, and this takes %d"
              .formatted(MOST_PARTS, statements.size()));
    }
    if (statements.size() <= MOST_IN_ONE_TEXT && sizeOf(statements) > LARGEST_MESSAGE) {
      Optional<Statement<?>> smaller = sharingValues(type, statements);
      if (smaller.isPresent()) {
        return smaller.get();
      }
    }
    BatchStatementBuilder batch = BatchStatement.builder(type);
    statements.forEach(statement -> batch.addStatement(session.bind(statement).build()));
    return batch.build();
  }

  /** One row's statements together, or in several parts if no message can carry them. */
  static List<List<CqlBuilder>> inParts(List<CqlBuilder> statements) {
    boolean fits =
        statements.size() <= MOST_IN_ONE_TEXT
            || (statements.size() <= MOST_PARTS && sizeOf(statements) <= LARGEST_MESSAGE);
    if (fits) {
      return List.of(statements);
    }
    List<List<CqlBuilder>> parts =
        new ArrayList<>(inParts(statements.subList(0, statements.size() / 2)));
    parts.addAll(inParts(statements.subList(statements.size() / 2, statements.size())));
    return parts;
  }

  private static long sizeOf(List<CqlBuilder> statements) {
    long size = 0;
    for (CqlBuilder statement : statements) {
      size += STATEMENT_OVERHEAD;
      for (Bytes value : statement.values()) {
        size += value == null ? 0 : value.length();
      }
    }
    return size;
  }

  /**
   * The batch as one text with named markers, so that the row's key is sent once and not with every
   * statement. Cassandra must then parse it all, so this is only for what would not fit otherwise.
   */
  private static Optional<Statement<?>> sharingValues(
      DefaultBatchType type, List<CqlBuilder> statements) {
    Map<@Nullable Bytes, String> names = new LinkedHashMap<>();
    StringBuilder text =
        new StringBuilder("BEGIN " + (type == DefaultBatchType.LOGGED ? "" : type) + " BATCH ");
    for (CqlBuilder statement : statements) {
      Iterator<@Nullable Bytes> values = statement.values().iterator();
      text.append(
              NAME_OR_MARKER
                  .matcher(statement.text())
                  .replaceAll(
                      found ->
                          found.group().equals("?")
                              ? ":"
                                  + names.computeIfAbsent(
                                      values.next(), value -> "v" + names.size())
                              : Matcher.quoteReplacement(found.group())))
          .append(';');
    }
    // The driver cannot leave a named marker unset.
    if (names.containsKey(null)) {
      return Optional.empty();
    }
    SimpleStatementBuilder batch = SimpleStatement.builder(text + " APPLY BATCH");
    names.forEach((value, name) -> batch.addNamedValue(name, DriverValues.toSend(value)));
    return Optional.of(batch.build());
  }
}
