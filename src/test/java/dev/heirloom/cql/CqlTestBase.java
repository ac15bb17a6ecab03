package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** A server for each test class, with a clock that stands still, and a keyspace for each test. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CqlTestBase {
  final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2020-01-01T00:00:00Z"));
  Heirloom server;
  CqlConnection cql;

  @BeforeAll
  void startServer() {
    server = Heirloom.builder().clock(now::get).start();
  }

  @AfterAll
  void stopServer() {
    server.close();
  }

  @BeforeEach
  void connect() throws TException {
    cql = new CqlConnection(server).inNewKeyspace("ks");
  }

  @AfterEach
  void disconnect() {
    cql.close();
    OpenCursors.assertNone(server);
  }

  void run(String... statements) throws TException {
    for (String statement : statements) {
      cql.execute(statement);
    }
  }

  void assertRefused(String statement, String reason) {
    assertThat(CqlConnection.refusalOf(() -> cql.execute(statement))).contains(reason);
  }
}
