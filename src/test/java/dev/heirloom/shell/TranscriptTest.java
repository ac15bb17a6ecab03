package dev.heirloom.shell;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cli.Main;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.TimeZone;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;

/**
 * Each .out file is what cassandra-cli 2.1.22 printed for its script on Cassandra 2.2.19, in UTC.
 */
class TranscriptTest extends ShellTestBase {
  static final List<String> SCRIPTS =
      List.of("composites", "families", "names", "schema", "values");

  private static final Path FOLDER = Project.ROOT.resolve("src/test/resources/dev/heirloom/shell");

  private final TimeZone localZone = TimeZone.getDefault();

  @BeforeAll
  void useUtc() {
    TimeZone.setDefault(TimeZone.getTimeZone("UTC"));
  }

  @AfterAll
  void restoreZone() {
    TimeZone.setDefault(localZone);
  }

  @ParameterizedTest
  @FieldSource("SCRIPTS")
  void printsWhatTheOriginalDidAgainstHeirloom(String name) throws IOException {
    assertTranscript(name, server.host(), server.port());
  }

  @ParameterizedTest
  @FieldSource("SCRIPTS")
  void printsWhatTheOriginalDidAgainstCassandra(String name) throws IOException {
    RealCassandra cassandra = RealCassandra.shared(Release.V2_2);
    assertTranscript(name, cassandra.host(), cassandra.thriftPort());
  }

  private static void assertTranscript(String name, String host, int port) throws IOException {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    String script = FOLDER.resolve(name + ".cli").toString();

    int status =
        Main.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute("shell", "-h", host, "-p", Integer.toString(port), "-f", script);

    assertThat(status).as(err.toString()).isZero();
    assertThat(TestShell.masked(out.toString()))
        .isEqualTo(Files.readString(FOLDER.resolve(name + ".out")));
  }
}
