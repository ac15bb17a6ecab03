package dev.heirloom.shell;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.classic.ClassicInterpreter;
import dev.heirloom.shell.console.Interpreter;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Script;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.shell.cql.CqlInterpreter;
import java.io.IOException;
import java.io.Reader;
import java.io.Writer;
import java.util.function.BiFunction;

/**
 * Runs the shells' scripts from Java. A script starts in the client's keyspace, and its {@code use}
 * moves the client, until the script logs in or drops its keyspace: from there on it has a
 * connection of its own. Nothing that is passed in gets closed.
 *
 * <p>A script never leaves the client's server. Old schema scripts often connect to a live cluster
 * and drop a keyspace, so the address in a {@code connect} is ignored.
 */
public final class Scripts {
  private Scripts() {}

  /**
   * Runs a script in cassandra-cli's language.
   *
   * @param out takes what the shell would print; {@link Writer#nullWriter} discards it
   * @throws ShellException at the first statement that fails, naming its line
   */
  public static void runCli(HeirloomClient client, Reader script, Writer out) throws IOException {
    run(ClassicInterpreter::new, client, script, out);
  }

  /** Like {@link #runCli}, for a script in CQL. */
  public static void runCql(HeirloomClient client, Reader script, Writer out) throws IOException {
    run(CqlInterpreter::new, client, script, out);
  }

  private static void run(
      BiFunction<ServerLink, Output, Interpreter> language,
      HeirloomClient client,
      Reader script,
      Writer out)
      throws IOException {
    Output output = new Output(out, out, false);
    try (ServerLink connection = ServerLink.borrowing(client)) {
      new Script(script, language.apply(connection, output), output).run();
    } finally {
      output.flush();
    }
  }
}
