package dev.heirloom.cli;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.testing.Finished;
import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServeTemporaryTest {
  @TempDir Path directory;
  private JsonObject ports;

  @Test
  void anyProgramCanReadItsPortsResetItAndMoveItsClock() throws Exception {
    Path schema =
        Files.writeString(directory.resolve("schema.cli"), "create keyspace shop; use shop;");
    Path rows =
        Files.writeString(
            directory.resolve("rows.cql"),
            "CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t (k) VALUES (1) USING TTL 3600;");
    Process server =
        heirloom("--temporary", "--port=0", "--init", schema.toString(), rows.toString()).start();
    try {
      ports = JsonParser.parseString(server.inputReader().readLine()).getAsJsonObject();
      try (ThriftClient client =
          ThriftClient.connect(ports.get("host").getAsString(), ports.get("port").getAsInt())) {
        assertThat(post("/advance-clock?seconds=7200")).isEqualTo(200);
        assertThat(rowsOf(client)).isZero();

        assertThat(post("/reset", "Origin", "http://example.com")).isEqualTo(403);
        assertThat(post("/advance-clock?seconds=-7200")).isEqualTo(400);
        assertThat(rowsOf(client)).isZero();

        assertThat(post("/reset")).isEqualTo(200);
        assertThat(rowsOf(client)).isOne();
      }
    } finally {
      server.destroy();
      server.waitFor();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "--control-port=0, --port=0, --control-port needs --temporary",
    "--cql=127.0.0.1:9, --native-port=9, is the port of the node 127.0.0.1",
    "--temporary, --data=shop, --data has no effect with --temporary",
    "--temporary, --init=absent.cli, absent.cli does not exist"
  })
  void aMistakeIsOneLine(String first, String second, String message) throws Exception {
    ProcessBuilder command = heirloom(first, second);
    command.environment().put("HEIRLOOM_SERVE_PORT", "0");
    Finished failure = Finished.run(command);

    assertThat(failure.status()).isOne();
    assertThat(failure.err()).hasLineCount(1).contains(message);
  }

  private ProcessBuilder heirloom(String... options) {
    ProcessBuilder command = new ProcessBuilder(new ArrayList<>(ServerProcess.heirloom()));
    command.command().add("serve");
    command.command().addAll(List.of(options));
    return command.directory(directory.toFile());
  }

  private static int rowsOf(ThriftClient client) throws TException {
    return client
        .execute_cql3_query(Bytes.ofUtf8("SELECT * FROM shop.t").toBuffer(), Compression.NONE, ONE)
        .getRowsSize();
  }

  private int post(String path, String... header) throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + ports.get("control_port") + path))
            .POST(HttpRequest.BodyPublishers.noBody());
    if (header.length > 0) {
      request.headers(header);
    }
    return HttpClient.newHttpClient()
        .send(request.build(), HttpResponse.BodyHandlers.discarding())
        .statusCode();
  }
}
