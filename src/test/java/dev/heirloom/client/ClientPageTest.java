package dev.heirloom.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the code of docs/client.md. */
class ClientPageTest {
  @Test
  void itsCodeIsThisTestsCode() throws IOException {
    String source =
        Files.readString(
            Project.ROOT.resolve("src/test/java/dev/heirloom/client/ClientPageTest.java"));
    assertThat(blocks("java"))
        .isNotEmpty()
        .allSatisfy(block -> assertThat(source).containsIgnoringWhitespaces(block));
  }

  @Test
  void itsCodeWorks() throws IOException {
    try (TestServer server = new TestServer()) {
      TestServer.run(server.client(), blocks("cli").get(0));
      follow(server.settings().host(), server.settings().port());
    }
  }

  private static void follow(String host, int port) {
    ConnectionSettings settings = ConnectionSettings.of(host, port).withKeyspace("Weather");
    try (HeirloomClient client = HeirloomClient.connect(settings)) {
      ColumnFamily readings = client.family("Readings");

      Row oslo = readings.row("Oslo");
      oslo.put(List.of("rain", 9), 0.4);
      oslo.put(List.of("wind", 9), 3.5);
      oslo.put(List.of("wind", 10), 7.0, Duration.ofDays(30));
      double wind = oslo.get("wind", 9).orElseThrow().valueAs(Double.class);
      assertThat(wind).isEqualTo(3.5);

      Slice latest = oslo.slice(ColumnRange.prefix("wind")).reversed().limit(24);
      List<Integer> hours = latest.stream().map(cell -> cell.namePart(1, Integer.class)).toList();
      assertThat(hours).containsExactly(10, 9);

      List<String> lines = new ArrayList<>();
      for (ScannedRow row : readings.scan()) {
        for (Cell cell : row) {
          lines.add(row.keyText() + " " + cell);
        }
      }
      assertThat(lines)
          .containsExactly("Oslo rain:9 = 0.4", "Oslo wind:9 = 3.5", "Oslo wind:10 = 7.0");

      String partitioner = client.call(thrift -> thrift.describe_partitioner());
      client.run(thrift -> thrift.truncate("Readings"));
      assertThat(partitioner).endsWith("Murmur3Partitioner");
      assertThat(readings.scan()).isEmpty();
    }
  }

  private static List<String> blocks(String language) throws IOException {
    String page = Files.readString(Project.ROOT.resolve("docs/client.md"));
    Pattern block = Pattern.compile("(?s)```" + language + "\n(.*?)```");
    return block.matcher(page).results().map(match -> match.group(1)).toList();
  }
}
