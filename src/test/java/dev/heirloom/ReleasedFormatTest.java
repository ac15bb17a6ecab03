package dev.heirloom;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.rocks.RocksMaintenance;
import dev.heirloom.shell.Scripts;
import java.io.IOException;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedFormatTest {
  private static final Path FIXTURE = Path.of("src/test/resources/format-1");

  @Test
  void opensEveryKindOfFamilyThatFormatOneWrote(@TempDir Path scratch) throws IOException {
    try (Stream<Path> files = Files.walk(FIXTURE.resolve("data"))) {
      for (Path file : files.toList()) {
        Files.copy(file, scratch.resolve(FIXTURE.relativize(file).toString()));
      }
    }
    Path data = scratch.resolve("data");
    InstantSource clock = InstantSource.fixed(Instant.parse("2027-01-01T00:00:00Z"));
    StringWriter printed = new StringWriter();

    try (Heirloom server = Heirloom.builder().directory(data).clock(clock).start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port());
        Reader cli = Files.newBufferedReader(FIXTURE.resolve("read.cli"));
        Reader cql = Files.newBufferedReader(FIXTURE.resolve("read.cql"))) {
      Scripts.runCli(client, cli, printed);
      Scripts.runCql(client, cql, printed);
    }

    assertThat(printed.toString().lines().filter(line -> !line.startsWith("Elapsed time")))
        .containsExactlyElementsOf(Files.readAllLines(FIXTURE.resolve("read.out")));
    assertThat(RocksMaintenance.check(data).problems()).isEmpty();
  }
}
