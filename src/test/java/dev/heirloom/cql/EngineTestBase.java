package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;

import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.cql.plan.StoreEngine;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.store.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** An engine on the embedded store, without a protocol before it, and a keyspace for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class EngineTestBase {
  static final QueryEngine.Caller CALLER = new QueryEngine.Caller("ks", Permissions.ALL);
  static final QueryOptions AT_ONE = QueryOptions.at(Consistency.ONE, false);

  private Path directory;
  RocksStore store;
  QueryEngine engine;

  @BeforeAll
  void open(@TempDir Path temporary) throws IOException {
    directory = temporary;
    Timestamps clock = new Timestamps(InstantSource.system());
    store = RocksStore.open(directory, RocksSettings.DEFAULTS, clock);
    engine = new StoreEngine(store, clock, new Topology(store.ring(), Topology.Settings.DEFAULTS));
  }

  @AfterAll
  void close() {
    store.close();
  }

  @BeforeEach
  void createKeyspace() {
    run(
        "DROP KEYSPACE IF EXISTS ks",
        "CREATE KEYSPACE ks WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  @AfterEach
  void noCursorIsOpen() {
    // Background work opens cursors too, so this waits for a moment at which there are none.
    await()
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(() -> store.openCursors() == 0);
  }

  void restart() throws IOException {
    close();
    open(directory);
  }

  /** Runs statements, and gives the answer of the last. */
  Result run(String... statements) {
    Result result = Result.DONE;
    for (String statement : statements) {
      result = engine.execute(statement, CALLER, Arguments.NONE, AT_ONE);
    }
    return result;
  }

  List<String> rows(String query) {
    return rows(run(query));
  }

  /** Each row's values as literals, with bars between them. */
  static List<String> rows(Result result) {
    Result.Rows table = (Result.Rows) result;
    return table.rows().toList().stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> CqlLiterals.format(table.columns().get(i).type(), row.get(i)))
                    .collect(joining(" | ")))
        .toList();
  }

  static RequestException refusalOf(ThrowingCallable call) {
    return assertThatExceptionOfType(RequestException.class).isThrownBy(call).actual();
  }
}
