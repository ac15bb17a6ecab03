package dev.heirloom.cli;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.EndpointDetails;
import dev.heirloom.thriftapi.ThriftClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ServeConfigurationTest {
  @TempDir Path directory;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "# The shop\nport = 9170\n\ncluster-name = Zürich Shop\n",
        "\ufeffport=9170\r\ncluster-name=Zürich Shop  \r\n",
        "port =\u00a09170\ncluster-name = Zürich Shop\u00a0",
        "PORT: 9170\ncluster_name: \"Zürich Shop\"",
        "--port 9170\n--cluster-name 'Zürich Shop'"
      })
  void aFileGivesTheSameOptionsHoweverItIsSaved(String text) throws IOException {
    assertThat(untyped(Map.of(), "--config", file(text)))
        .containsOnly(entry("--port", "9170"), entry("--cluster-name", "Zürich Shop"));
  }

  @Test
  void theCommandLineWinsOverTheEnvironmentAndThatOverTheFile() throws IOException {
    Map<String, String> environment =
        Map.of(
            "HEIRLOOM_SERVE_CONFIG",
            file("port=1\nrack=file\nsync=periodic"),
            "HEIRLOOM_SERVE_PORT",
            "2",
            "HEIRLOOM_SERVE_RACK",
            "environment",
            "HEIRLOOM_PORT",
            "tcp://10.0.0.1:9160");

    assertThat(untyped(environment, "--port=3"))
        .containsEntry("--rack", "environment")
        .containsEntry("--sync", "periodic")
        .doesNotContainKey("--port");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "prot=1|no option of serve for 'prot'",
        "port=1\\nport=2|sets 'port' twice",
        "data = shop # the data|put a comment on a line of its own"
      })
  void aMistakeInTheFileIsNamed(String text, String message) throws IOException {
    String file = file(text.translateEscapes());
    assertThatThrownBy(() -> untyped(Map.of(), "--config=" + file)).hasMessageContaining(message);
  }

  @Test
  void aServerStartsFromAFileAndTheEnvironment() throws Exception {
    String file = file("cluster-name = From a file\nallow-anonymous = true\ndatacenter = east");
    try (ServerProcess server =
            ServerProcess.with("--config", file)
                .variable("HEIRLOOM_SERVE_RACK", "b")
                .data(directory.resolve("data"))
                .launch();
        ThriftClient client = ThriftClient.connect(ServerProcess.HOST, server.port())) {
      assertThat(client.describe_cluster_name()).isEqualTo("From a file");
      assertThat(client.describe_ring("system_auth").get(0).endpoint_details)
          .containsExactly(new EndpointDetails(ServerProcess.HOST, "east").setRack("b"));
    }
  }

  private String file(String text) throws IOException {
    return Files.writeString(directory.resolve("heirloom.properties"), text).toString();
  }

  private static Map<String, String> untyped(Map<String, String> environment, String... typed) {
    return ServeConfiguration.untyped(
        List.of(typed),
        environment,
        Main.commandLine().getSubcommands().get("serve").getCommandSpec());
  }
}
