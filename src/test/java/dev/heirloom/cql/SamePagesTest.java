package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.testing.Drivers;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.type.Bytes;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Seeded random CQL through the Java driver gives the same pages as Cassandra 3.11. For a longer
 * run, set the system property {@code pages.seeds}.
 */
class SamePagesTest {
  private static final int ROUNDS = 3;

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("pages.seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void atEachPageSize(long seed) {
    RandomCql random = new RandomCql(seed * 104_729);
    List<String> schema = random.schema();
    InetSocketAddress reference = RealCassandra.shared(Release.V3_11).nativeAddress();
    try (Heirloom server = Heirloom.builder().nativePort(0).start();
        CqlSession ours = connect(server.nativeAddress(), seed, schema);
        CqlSession theirs = connect(reference, seed, schema)) {
      awaitIndexes(theirs);
      SoftAssertions softly = new SoftAssertions();
      long timestamp = 0;
      for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < 50; i++) {
          RandomCql.Call write = random.write();
          timestamp += 10;
          ours.execute(bind(ours, write).setQueryTimestamp(timestamp));
          theirs.execute(bind(theirs, write).setQueryTimestamp(timestamp));
        }
        for (RandomCql.Call query : random.queries()) {
          for (int size : List.of(1, 2, 100)) {
            List<List<String>> actual = pages(ours, query, size);
            try {
              softly
                  .assertThat(actual)
                  .as("%s by %d", query, size)
                  .isEqualTo(expected(theirs, query, size));
            } catch (ReadFailureException e) {
              // Cassandra cannot answer some groups over deleted ranges even in one page.
              assertThat(query.text()).contains("GROUP BY");
            }
          }
        }
      }
      softly.assertAll();
      OpenCursors.assertNone(server);
    }
  }

  /**
   * What Cassandra cannot page is fetched whole, and cut into pages here. It refuses ORDER BY with
   * IN, and it fails when a page of groups ends inside a deleted range.
   */
  private static List<List<String>> expected(CqlSession cassandra, RandomCql.Call query, int size) {
    try {
      if (!query.mergesPartitions()) {
        return pages(cassandra, query, size);
      }
    } catch (ReadFailureException e) {
      assertThat(query.text()).contains("GROUP BY");
    }
    List<String> rows = pages(cassandra, query, -1).stream().flatMap(List::stream).toList();
    return IntStream.iterate(0, from -> from < rows.size(), from -> from + size)
        .mapToObj(from -> rows.subList(from, Math.min(rows.size(), from + size)))
        .toList();
  }

  /** A last page without rows is left out, since a server need not know that none will follow. */
  private static List<List<String>> pages(CqlSession session, RandomCql.Call query, int size) {
    List<List<String>> pages = new ArrayList<>();
    ByteBuffer state = null;
    do {
      ResultSet result =
          session.execute(bind(session, query).setPageSize(size).setPagingState(state));
      state = result.getExecutionInfo().getPagingState();
      List<String> page =
          Stream.generate(result::one)
              .limit(result.getAvailableWithoutFetching())
              .map(SamePagesTest::show)
              .toList();
      if (state != null || !page.isEmpty()) {
        pages.add(page);
      }
    } while (state != null);
    return pages;
  }

  /** The columns' names and types, and the bytes of their values. */
  private static String show(Row row) {
    StringJoiner text = new StringJoiner(", ", "(", ")");
    for (int i = 0; i < row.size(); i++) {
      ByteBuffer value = row.getBytesUnsafe(i);
      text.add(
          "%s %s %s"
              .formatted(
                  row.getColumnDefinitions().get(i).getName(),
                  row.getType(i).asCql(false, true),
                  value == null ? null : Bytes.wrap(value)));
    }
    return text.toString();
  }

  private static BoundStatement bind(CqlSession session, RandomCql.Call call) {
    BoundStatement bound = session.prepare(call.text()).bind();
    List<Bytes> values = call.arguments().values();
    for (int i = 0; i < values.size(); i++) {
      if (!call.arguments().isUnset(i)) {
        bound = bound.setBytesUnsafe(i, values.get(i) == null ? null : values.get(i).toBuffer());
      }
    }
    return bound;
  }

  private static CqlSession connect(InetSocketAddress address, long seed, List<String> schema) {
    CqlSession session = Drivers.connect(address);
    session.execute(
        "CREATE KEYSPACE pages"
            + seed
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    session.execute("USE pages" + seed);
    schema.forEach(session::execute);
    return session;
  }

  /** Cassandra builds an index in the background, and fails the queries that need it meanwhile. */
  private static void awaitIndexes(CqlSession cassandra) {
    for (String restriction : List.of("v = 0", "e CONTAINS 'a'")) {
      await()
          .atMost(Duration.ofMinutes(1))
          .ignoreExceptions()
          .until(() -> cassandra.execute("SELECT k FROM rich WHERE " + restriction).one() == null);
    }
  }
}
