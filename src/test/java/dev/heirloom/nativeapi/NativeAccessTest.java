package dev.heirloom.nativeapi;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.AUTH_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.UNAUTHORIZED;
import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.request.AuthResponse;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.AuthSuccess;
import com.datastax.oss.protocol.internal.response.Authenticate;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import dev.heirloom.Heirloom;
import dev.heirloom.access.PasswordHash;
import dev.heirloom.access.User;
import dev.heirloom.access.UsersFile;
import dev.heirloom.testing.SelfSigned;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Logins and rights, on a port with TLS. */
class NativeAccessTest {
  private static final String PASSWORD = "a long enough password";

  private static SSLContext tls;
  private static Heirloom server;
  private static FrameClient admin;
  private static FrameClient reader;

  @BeforeAll
  static void start(@TempDir Path directory) throws Exception {
    PasswordHash hash = PasswordHash.of(PASSWORD);
    Path file = directory.resolve("users");
    UsersFile.update(
        file,
        users -> {
          users.put("admin", new User("admin", hash, Map.of("*", Set.of(READ, WRITE, SCHEMA))));
          users.put("reader", new User("reader", hash, Map.of("ks", Set.of(READ))));
        });
    tls = selfSigned(directory.resolve("keystore"));
    server = Heirloom.builder().nativePort(0).users(file).tls(tls).start();
    admin = loggedIn("admin");
    reader = loggedIn("reader");
    for (String keyspace : List.of("ks", "secret")) {
      admin.run(
          "CREATE KEYSPACE %s WITH replication = {'class':'SimpleStrategy','replication_factor':1}"
              .formatted(keyspace),
          "CREATE TYPE %s.u (a int)".formatted(keyspace),
          "CREATE TABLE %s.t (k int PRIMARY KEY, v int)".formatted(keyspace));
    }
  }

  @AfterAll
  static void stop() throws IOException {
    admin.close();
    reader.close();
    server.close();
  }

  @Test
  void nothingIsServedWithoutTheRightPassword() throws IOException {
    try (FrameClient client = challenged()) {
      assertThat(client.ask(token("\0admin\0wrong"), Error.class).code).isEqualTo(AUTH_ERROR);
      assertThat(client.ask(token("admin"), Error.class).code).isEqualTo(AUTH_ERROR);
      assertThat(client.refusal("SELECT * FROM system.local").code).isEqualTo(PROTOCOL_ERROR);
      assertThat(client.ask(new Register(List.of("SCHEMA_CHANGE")), Error.class).code)
          .isEqualTo(PROTOCOL_ERROR);
    }
  }

  @Test
  void anothersPreparedStatementRunsUnderOnesOwnRights() throws IOException {
    Prepared insert = admin.prepare("INSERT INTO ks.t (k) VALUES (1)");
    assertThat(reader.ask(FrameClient.execute(insert), Error.class).code).isEqualTo(UNAUTHORIZED);
    List<Object> ids = List.of(insert.preparedQueryId);
    Batch batch = new Batch((byte) 0, ids, List.of(List.of()), 1, 8, 1, null, Integer.MIN_VALUE);
    assertThat(reader.ask(batch, Error.class).code).isEqualTo(UNAUTHORIZED);
    assertThat(reader.rows("SELECT * FROM ks.t")).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "system_schema.keyspaces",
        "system_schema.tables",
        "system_schema.columns",
        "system_schema.types",
        "system.schema_usertypes",
        "system.size_estimates"
      })
  void theSystemTablesHideOtherKeyspaces(String table) throws IOException {
    assertThat(reader.rows("SELECT keyspace_name FROM " + table))
        .extracting(row -> Bytes.wrap(row.get(0)).toUtf8())
        .contains("ks")
        .doesNotContain("secret");
  }

  @Test
  void eventsTellNothingOfOtherKeyspaces() throws IOException {
    try (FrameClient listener = loggedIn("reader")) {
      listener.ask(new Register(List.of("SCHEMA_CHANGE")), Ready.class);
      admin.run("ALTER TABLE secret.t ADD w int", "ALTER TABLE ks.t ADD w int");
      assertThat(NativeApiTest.nextEvent(listener)).isEqualTo("UPDATED TABLE ks t");
      admin.run("CREATE TYPE ks.other (a int)");
      assertThat(NativeApiTest.nextEvent(listener)).isEqualTo("CREATED TYPE ks other");
    }
  }

  private static FrameClient challenged() throws IOException {
    FrameClient client =
        new FrameClient(tls.getSocketFactory().createSocket(server.host(), server.nativePort()), 4);
    assertThat(client.ask(new Startup(), Authenticate.class).authenticator)
        .isEqualTo("org.apache.cassandra.auth.PasswordAuthenticator");
    return client;
  }

  private static FrameClient loggedIn(String user) throws IOException {
    FrameClient client = challenged();
    client.ask(token("\0" + user + "\0" + PASSWORD), AuthSuccess.class);
    return client;
  }

  private static AuthResponse token(String text) {
    return new AuthResponse(Bytes.ofUtf8(text).toBuffer());
  }

  private static SSLContext selfSigned(Path file) throws Exception {
    char[] password = SelfSigned.PASSWORD.toCharArray();
    KeyStore store =
        KeyStore.getInstance(SelfSigned.keystore(file, "ip:127.0.0.1").toFile(), password);
    KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
    keys.init(store, password);
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(store);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
    return context;
  }
}
