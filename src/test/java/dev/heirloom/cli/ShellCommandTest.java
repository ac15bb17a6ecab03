package dev.heirloom.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.shell.ShellTestBase;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.ServerProcess;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellCommandTest extends ShellTestBase {
  private static final String FAILS_MIDWAY =
      "show api version;\nlist Nothing;\nshow cluster name;\n";

  @TempDir Path folder;

  private record Result(int status, String out, String err) {}

  @BeforeAll
  void createFamily() {
    shell.cli("create keyspace Shop; use Shop; create column family F with comparator = UTF8Type;");
  }

  @Test
  void aFileStopsAtItsFirstError() throws IOException {
    Path script = Files.writeString(folder.resolve("a.cli"), FAILS_MIDWAY);

    Result result = run("shell", "", "-k", "shop", "-f", script.toString());

    assertThat(result.status).isEqualTo(1);
    assertThat(result.out.lines()).containsExactly(greeting(), "20.1.0");
    assertThat(result.err.lines())
        .containsExactly("heirloom shell: line 2: Nothing not found in current keyspace.");
  }

  @Test
  void standardInputGoesOnPastErrors() {
    Result result = run("shell", FAILS_MIDWAY, "--debug", "--jmxport", "7199");

    assertThat(result.status).isZero();
    assertThat(result.out.lines()).containsExactly(greeting(), "20.1.0", "Test Cluster");
    assertThat(result.err).startsWith("line 2: No keyspace is in use");
  }

  @Test
  void anUnavailableServerEndsEvenAScriptThatGoesOnPastErrors() {
    Result result =
        run("shell", "consistencylevel as THREE; get F[00]; show api version;", "-k", "Shop");

    assertThat(result.status).isEqualTo(1);
    assertThat(result.out).doesNotContain("20.1.0");
    assertThat(result.err).contains("Too few replicas");
  }

  @Test
  void batchModeIsQuietUnlessVerbose() {
    Result quiet = run("shell", FAILS_MIDWAY, "-B");

    assertThat(quiet.status).isEqualTo(1);
    assertThat(quiet.out.lines()).containsExactly(greeting());
    assertThat(run("shell", FAILS_MIDWAY, "--batch", "--verbose").out.lines())
        .containsExactly(greeting(), "20.1.0");
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    Path script = folder.resolve("old.cli");
    Files.writeString(script, "set F[00]['é'] = 00; get F[00];", ISO_8859_1);

    assertThat(run("shell", "", "-k", "Shop", "-f", script.toString()).err).contains("--encoding");
    assertThat(run("shell", "", "-k", "Shop", "-f", script.toString(), "--encoding", "latin1").out)
        .contains("name=é,");
  }

  @Test
  void aMissingFileOrKeyspaceIsNamed() {
    assertThat(run("shell", "", "-f", "none.cli").err).contains("none.cli does not exist");
    assertThat(run("cql", "", "-f", folder.toString()).err).contains("is a directory");
    assertThat(run("shell", "", "-k", "None").err).contains("Keyspace 'None' not found.");
  }

  @Test
  void aScriptMayConnectByItself() {
    String[] nobody = {"shell", "-host", server.host(), "-port", Integer.toString(Ports.free())};

    Result connected = execute("connect " + server.host() + "/" + server.port() + ";", nobody);

    assertThat(connected.status).isZero();
    assertThat(connected.out.lines()).containsExactly(greeting());
    assertThat(connected.err).isEmpty();
    for (String script : List.of("", "show api version; show cluster name;")) {
      Result failed = execute(script, nobody);
      assertThat(failed.status).isEqualTo(1);
      assertThat(failed.err).hasLineCount(1).contains("Cannot connect to");
    }
  }

  @Test
  void connectMovesToAnotherServer() {
    try (Heirloom other = Heirloom.builder().clusterName("Other").start()) {
      String script = "connect %s/%s; show cluster name;".formatted(other.host(), other.port());
      assertThat(run("shell", script).out.lines()).endsWith("Other");
    }
  }

  @Test
  void cqlTakesTheSameOptions() {
    Result result = run("cql", "DESCRIBE TABLES;\nSELEKT;\nDESCRIBE TABLES;", "-k", "shop", "-Bv");

    assertThat(result.status).isEqualTo(1);
    assertThat(result.out.lines()).containsExactly("\"F\"");
    assertThat(result.err).startsWith("heirloom cql: line 2");
  }

  @Test
  void onlyTheClassicShellEndsWellAfterARefusal() {
    Result result = run("cql", "SELEKT;\nDESCRIBE TABLES;", "-k", "shop");

    assertThat(result.out.lines()).containsExactly("\"F\"");
    assertThat(result.status).isEqualTo(1);
    assertThat(run("shell", "lisp F;", "-k", "shop").status).isZero();
  }

  @Test
  void cql2TakesNoLevelFromTheShell() {
    assertThat(run("cql", "CONSISTENCY QUORUM;", "-2").err).contains("USING CONSISTENCY");
  }

  @Test
  void textIsPrintedWholeWithoutALocale() throws IOException {
    List<String> command = new ArrayList<>(ServerProcess.heirloom());
    command.addAll(List.of("cql", "-h", server.host(), "-p", "" + server.port()));
    ProcessBuilder cron = new ProcessBuilder(command).redirectErrorStream(true);
    cron.environment().clear();
    Process shell = cron.start();
    try (OutputStream script = shell.getOutputStream()) {
      script.write("SELECT rack AS \"Z\u00fcrich\" FROM system.local;".getBytes(UTF_8));
    }

    assertThat(new String(shell.getInputStream().readAllBytes(), UTF_8)).contains("Z\u00fcrich");
  }

  private String greeting() {
    return "Connected to: \"Test Cluster\" on " + server.host() + "/" + server.port();
  }

  private Result run(String command, String input, String... options) {
    Stream<String> start = Stream.of(command, "-h", server.host(), "-p", "" + server.port());
    return execute(input, Stream.concat(start, Stream.of(options)).toArray(String[]::new));
  }

  private static Result execute(String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    InputStream keyboard = System.in;
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    try {
      int status =
          Main.commandLine()
              .setOut(new PrintWriter(out))
              .setErr(new PrintWriter(err))
              .execute(arguments);
      return new Result(status, out.toString(), err.toString());
    } finally {
      System.setIn(keyboard);
    }
  }
}
