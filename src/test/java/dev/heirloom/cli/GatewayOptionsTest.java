package dev.heirloom.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.gateway.ClusterSettings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class GatewayOptionsTest {
  @Test
  void nodesHaveTheNativePortUnlessTheyNameOne() throws Exception {
    assertThat(
            options("--cql=127.0.0.2, 127.0.0.3:9043,[::1]:9044").settings(null, Map.of()).nodes())
        .containsExactly(
            new InetSocketAddress("127.0.0.2", 9042),
            new InetSocketAddress("127.0.0.3", 9043),
            new InetSocketAddress("::1", 9044));
  }

  @ParameterizedTest
  @ValueSource(strings = {"127.0.0.1:", "127.0.0.1:70000", "127.0.0.1:cql", ":9042", "::1"})
  void aMalformedNodeIsNamed(String node) {
    assertThatThrownBy(() -> options("--cql=" + node))
        .hasMessageContaining("'" + node + "' is not HOST or HOST:PORT");
  }

  @Test
  void thePasswordComesFromTheEnvironmentAndIsNeverShown() throws Exception {
    GatewayOptions options = options("--cql=127.0.0.1", "--cql-user=thrift");
    ClusterSettings settings = options.settings(null, Map.of("HEIRLOOM_CQL_PASSWORD", "sesame"));

    assertThat(settings.login().password()).isEqualTo("sesame");
    assertThat(settings.toString()).doesNotContain("sesame");
    assertThatThrownBy(() -> options.settings(null, Map.of()))
        .hasMessage("set HEIRLOOM_CQL_PASSWORD to the password of thrift");
  }

  @Test
  void aFileThatIsNoTruststoreIsNamed(@TempDir Path directory) throws IOException {
    Path file = Files.writeString(directory.resolve("ca.pem"), "-----BEGIN CERTIFICATE-----");
    GatewayOptions options = options("--cql=127.0.0.1", "--cql-truststore=" + file);

    assertThatThrownBy(() -> options.settings(null, Map.of("HEIRLOOM_CQL_TRUSTSTORE_PASSWORD", "")))
        .hasMessageStartingWith("cannot use " + file + " as a PKCS #12 or JKS");
  }

  @Test
  void theOtherOptionsNeedTheNodes() throws Exception {
    assertThat(options().isChosen()).isFalse();
    assertThatThrownBy(() -> options("--cql-user=thrift").isChosen()).hasMessageContaining("--cql");
  }

  private static GatewayOptions options(String... arguments) {
    return CommandLine.populateCommand(new GatewayOptions(), arguments);
  }
}
