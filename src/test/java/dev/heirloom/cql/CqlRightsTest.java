package dev.heirloom.cql;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.access.PasswordHash;
import dev.heirloom.access.User;
import dev.heirloom.access.UsersFile;
import dev.heirloom.model.Permissions;
import dev.heirloom.thrift.AuthenticationRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rights hold in CQL as in the Thrift calls. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class CqlRightsTest {
  private static final String PASSWORD = "a long enough password";

  private final Map<String, CqlConnection> as = new HashMap<>();
  private Heirloom server;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    Map<String, Map<String, Set<Permissions.Right>>> rights =
        Map.of(
            "admin", Map.of(User.EVERY_KEYSPACE, Set.of(READ, WRITE, SCHEMA)),
            "reader", Map.of("ks", Set.of(READ)),
            "writer", Map.of("ks", Set.of(WRITE)),
            "designer", Map.of("ks", Set.of(SCHEMA)));
    Path file = directory.resolve("users");
    PasswordHash hash = PasswordHash.of(PASSWORD);
    UsersFile.update(
        file, users -> rights.forEach((name, own) -> users.put(name, new User(name, hash, own))));
    server = Heirloom.builder().users(file).start();
    for (String user : rights.keySet()) {
      as.put(user, new CqlConnection(server));
      as.get(user)
          .thrift
          .login(new AuthenticationRequest(Map.of("username", user, "password", PASSWORD)));
    }
    for (String keyspace : List.of("ks", "secret")) {
      as.get("admin").inNewKeyspace(keyspace).execute("CREATE TABLE t (k int PRIMARY KEY, v int)");
    }
  }

  @AfterAll
  void stop() {
    as.values().forEach(CqlConnection::close);
    server.close();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          reader   | SELECT * FROM ks.t
          reader   | EXPLAIN SELECT * FROM ks.t
          writer   | INSERT INTO ks.t (k) VALUES (1)
          writer   | TRUNCATE ks.t
          designer | CREATE INDEX IF NOT EXISTS ON ks.t (v)
          designer | DROP TABLE IF EXISTS ks.u
          admin    | UPDATE ks.t SET v = 1 WHERE k = 1 IF v = 0
          admin    | BEGIN BATCH DELETE FROM ks.t WHERE k = 1 DELETE FROM secret.t WHERE k = 1 APPLY BATCH
          admin    | USE secret
          admin    | DROP KEYSPACE IF EXISTS nowhere
          """)
  void onlyThoseWithTheRightMayRunOrPrepare(String allowed, String statement) throws TException {
    int id = as.get(allowed).prepare(statement).itemId;
    as.get(allowed).execute(id, List.of());
    for (String user : List.of("reader", "writer", "designer")) {
      if (!user.equals(allowed)) {
        CqlConnection denied = as.get(user);
        assertThat(CqlConnection.refusalOf(() -> denied.execute(statement))).contains("permission");
        assertThat(CqlConnection.refusalOf(() -> denied.prepare(statement))).contains("permission");
        assertThat(CqlConnection.refusalOf(() -> denied.execute(id, List.of())))
            .contains("permission");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"schema_keyspaces", "schema_columnfamilies", "schema_columns"})
  void theSystemTablesHideOtherKeyspaces(String table) throws TException {
    int id = as.get("admin").prepare("SELECT keyspace_name FROM system." + table).itemId;
    assertThat(as.get("admin").rows(as.get("admin").execute(id, List.of())))
        .contains("ks", "secret");
    assertThat(as.get("admin").rows(as.get("writer").execute(id, List.of())))
        .contains("ks")
        .doesNotContain("secret");
  }

  @Test
  void nothingIsAnsweredBeforeLogin() throws TException {
    try (CqlConnection stranger = new CqlConnection(server)) {
      assertThat(CqlConnection.refusalOf(() -> stranger.execute("SELECT * FROM system.local")))
          .contains("not logged in");
    }
  }
}
