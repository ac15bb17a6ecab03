package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.operations.Calls.MEBIBYTE;
import static dev.heirloom.testing.ServerProcess.awaitThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.testing.SelfSigned;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.tls.Keystore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real server with users, TLS and metrics. */
class GuardedServerTest {
  private static final String PASSWORD = "open sésame";

  private static Path users;
  private static Path keystore;
  private static ServerProcess server;
  private static ConnectionSettings anonymous;
  private static ConnectionSettings alice;

  @BeforeAll
  static void start(@TempDir Path scratch) throws Exception {
    users = scratch.resolve("users.txt");
    keystore = SelfSigned.keystore(scratch.resolve("server.p12"), "ip:127.0.0.1");
    addAlice();
    assertThat(Outcome.of("users", "grant", users, "alice", "*", "schema").status()).isZero();
    assertThat(Outcome.of("users", "grant", users, "alice", "Shop", "read,write").status())
        .isZero();
    server =
        ServerProcess.with(
                "--users=" + users,
                "--keystore=" + keystore,
                "--metrics-port=0",
                "--slow-call-ms=0")
            .data(scratch.resolve("data"))
            .variable("HEIRLOOM_KEYSTORE_PASSWORD", SelfSigned.PASSWORD)
            .launch();
    anonymous = server.settings().withTls(keystore, SelfSigned.PASSWORD);
    alice = anonymous.withLogin("alice", PASSWORD).withKeyspace(KEYSPACE);
    try (HeirloomClient client = HeirloomClient.connect(alice.withKeyspace(null))) {
      Calls.createKeyspace(client);
      Calls.put(client, "private-key", "private-name", "private-value".getBytes(UTF_8));
    }
  }

  @AfterAll
  static void stop() {
    try (ServerProcess stopped = server) {
      assertThat(server.log())
          .contains("Slow call: insert took")
          .doesNotContain("sésame", SelfSigned.PASSWORD, "private-", "ERROR");
    }
  }

  @Test
  void nobodyGetsInWithoutThePassword() {
    assertThatThrownBy(() -> HeirloomClient.connect(alice.withLogin("alice", "sésame")))
        .hasCauseInstanceOf(AuthenticationException.class);
    try (HeirloomClient client = HeirloomClient.connect(anonymous.withKeyspace(KEYSPACE))) {
      assertThatThrownBy(() -> Calls.get(client, "private-key", "private-name"))
          .hasMessageContaining("logged in");
    }
  }

  @Test
  void aPoolOfFiftyLogsIn() {
    List<HeirloomClient> pool =
        IntStream.range(0, 50).parallel().mapToObj(i -> HeirloomClient.connect(alice)).toList();

    for (HeirloomClient client : pool) {
      try (client) {
        assertThat(Calls.get(client, "private-key", "private-name")).asString().endsWith("value");
      }
    }
  }

  @Test
  void anOpenConnectionFollowsTheUsersCommand() {
    try (HeirloomClient client = HeirloomClient.connect(alice)) {
      assertThat(Outcome.of("users", "revoke", users, "alice", "Shop", "write").status()).isZero();
      assertThat(Outcome.of("users", "list", users).text())
          .isEqualToIgnoringNewLines("alice *=schema Shop=read");
      await()
          .untilAsserted(
              () ->
                  assertThatThrownBy(() -> Calls.put(client, "k", "n", new byte[1]))
                      .hasMessageContaining("no WRITE permission"));

      assertThat(Outcome.of("users", "grant", users, "alice", "Shop", "WRITE").status()).isZero();
      await()
          .ignoreException(HeirloomException.class)
          .untilAsserted(() -> Calls.put(client, "k", "n", new byte[1]));
    }
  }

  @Test
  void theUsersCommandSaysWhatIsWrongInOneLine() {
    assertThat(Outcome.of("users", "remove", users, "bob").text())
        .hasLineCount(1)
        .contains("has no user bob");
    assertThat(Outcome.of("users", "grant", users, "alice", "my shop", "read").text())
        .hasLineCount(1)
        .contains("a keyspace's name is");
  }

  @Test
  void largeMessagesCrossTls() {
    byte[] large = Calls.noise(MEBIBYTE, 1);
    try (HeirloomClient client = HeirloomClient.connect(alice)) {
      Calls.put(client, "large", "cell", large);

      assertThat(Calls.get(client, "large", "cell")).isEqualTo(large);
    }
  }

  @Test
  void aClientWithoutTlsIsClosedAndExplained() {
    assertThatThrownBy(server::connect).isInstanceOf(HeirloomException.class);

    awaitThat(() -> server.log().contains("this port needs TLS"));
  }

  @Test
  void aKeystoreThatCannotBeUsedIsNamed() {
    assertThatThrownBy(() -> Keystore.context(new Keystore(keystore, "wrong"), null))
        .hasMessageContainingAll(keystore.toString(), "password");
    assertThatThrownBy(() -> Keystore.context(new Keystore(users, SelfSigned.PASSWORD), null))
        .hasMessageContainingAll(users.toString(), "PKCS #12");
  }

  @Test
  void metricsCountCallsAndErrorsAndNameNoData() throws IOException {
    try (HeirloomClient client = HeirloomClient.connect(alice)) {
      assertThatThrownBy(() -> client.run(thrift -> thrift.truncate("Missing")))
          .isInstanceOf(HeirloomException.class);

      assertThat(Http.get(server.metricsUrl() + "/metrics").body())
          .contains("heirloom_calls_seconds_count{method=\"truncate\"} 1")
          .contains("heirloom_calls_seconds_bucket{method=\"truncate\",le=\"0.001\"}")
          .contains(
              "heirloom_errors_total{error=\"InvalidRequestException\",method=\"truncate\"} 1")
          .containsPattern("heirloom_connections [1-9]")
          .containsPattern("heirloom_storage_bytes [1-9]")
          .contains(ServingPagesTest.find(ServingPagesTest.OPERATIONS, "`(heirloom_\\w+)`"))
          .doesNotContain(KEYSPACE, "alice");
      assertThat(Http.get(server.metricsUrl() + "/health")).isEqualTo(new Http(200, "ok\n"));
    }
  }

  private static void addAlice() throws Exception {
    List<String> command = new ArrayList<>(ServerProcess.heirloom());
    command.addAll(List.of("users", "add", users.toString(), "alice"));
    Process adding = new ProcessBuilder(command).start();
    try (OutputStream input = adding.getOutputStream()) {
      input.write((PASSWORD + "\r\n").getBytes(UTF_8));
    }
    assertThat(adding.waitFor()).isZero();
  }
}
