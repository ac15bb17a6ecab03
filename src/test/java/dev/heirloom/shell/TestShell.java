package dev.heirloom.shell;

import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.console.ShellException;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;

/** Runs scripts through one client, and returns their output less what changes between runs. */
public record TestShell(HeirloomClient client) {
  public static String masked(String output) {
    return output
        .replace(System.lineSeparator(), "\n")
        .replaceAll("(?m)^(Connected to|Elapsed time):.*\n", "")
        .replaceAll("timestamp=\\d{16}", "timestamp=NOW")
        .replaceAll("(?m)^[0-9a-f-]{36}$", "SCHEMA-VERSION");
  }

  public String cli(String script) {
    return run(out -> Scripts.runCli(client, new StringReader(script), out));
  }

  public String cql(String script) {
    return run(out -> Scripts.runCql(client, new StringReader(script), out));
  }

  public String cliFailure(String script) {
    return catchThrowableOfType(ShellException.class, () -> cli(script)).getMessage();
  }

  private interface Run {
    void printTo(StringWriter out) throws IOException;
  }

  private static String run(Run run) {
    StringWriter out = new StringWriter();
    try {
      run.printTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return masked(out.toString());
  }
}
