package dev.heirloom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.shell.console.Interpreter;
import dev.heirloom.shell.console.LineEditor;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.Script;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.shell.console.ShellException;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.BiFunction;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of both shells, and the choice between a terminal and a script that they make. */
@SuppressWarnings("NullAway.Init")
final class ShellOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec spec;

  @Mixin ConnectionOptions server = new ConnectionOptions();

  @Option(
      names = {"-f", "--file", "-file"},
      paramLabel = "FILE",
      description = "Run this script, and stop at its first error.")
  @Nullable Path file;

  @Option(
      names = {"-B", "--batch", "-batch"},
      description = "Run standard input quietly, and stop at its first error.")
  boolean isBatch;

  @Option(
      names = {"-v", "--verbose", "-verbose"},
      description = "Print results in spite of -B.")
  boolean isVerbose;

  @Option(
      names = "--encoding",
      paramLabel = "NAME",
      description = "The script's encoding (default: ${DEFAULT-VALUE}).")
  Charset encoding = UTF_8;

  @Option(names = "-?", usageHelp = true, hidden = true)
  boolean help;

  /** How many statements of a script on standard input were refused and passed over. */
  long refused;

  /** Runs a shell in this language until its input ends. */
  void run(BiFunction<ServerLink, Output, Interpreter> language) throws IOException {
    boolean isTerminal = Terminals.console().isPresent();
    try (ServerLink connection = new ServerLink(server.settings())) {
      if (isTerminal && file == null && !isBatch) {
        converse(language, connection);
        return;
      }
      Writer results = new BufferedWriter(spec.commandLine().getOut());
      Output output = new Output(results, spec.commandLine().getErr(), isTerminal);
      try {
        runScript(language.apply(connection, output), output);
      } finally {
        output.flush();
      }
      if (System.out.checkError()) {
        throw new CommandFailure("The script ran, but its output could not all be written");
      }
      if (connection.deferredFailure().isPresent()) {
        throw connection.deferredFailure().get();
      }
    } catch (ShellException | HeirloomException e) {
      throw new CommandFailure(Output.visible(String.valueOf(e.getMessage())));
    }
  }

  private void converse(BiFunction<ServerLink, Output, Interpreter> language, ServerLink connection)
      throws IOException {
    try (Terminal terminal = TerminalBuilder.builder().system(true).build()) {
      Output output = new Output(terminal.writer(), terminal.writer(), true);
      Interpreter interpreter = language.apply(connection, output);
      interpreter.start();
      connection
          .deferredFailure()
          .ifPresent(e -> output.note(e.getMessage() + " To try again: connect HOST/PORT;"));
      Path history =
          Path.of(System.getProperty("user.home"), ".heirloom", spec.name() + "_history");
      new LineEditor(terminal, interpreter, output, history).run();
    }
  }

  private void runScript(Interpreter interpreter, Output output) throws IOException {
    if (file != null && Files.isDirectory(file)) {
      throw new CommandFailure(file + " is a directory; give -f a script");
    }
    try (InputStream in = file == null ? System.in : Files.newInputStream(file)) {
      Script script =
          new Script(new InputStreamReader(in, encoding.newDecoder()), interpreter, output);
      interpreter.start();
      if (isBatch && !isVerbose && file == null) {
        output.mute();
      }
      if (isBatch || file != null) {
        script.run();
      } else {
        refused = script.runPastFailures();
      }
    } catch (CharacterCodingException e) {
      throw new CommandFailure(
          "The script is not %s text; name its encoding with --encoding".formatted(encoding));
    }
  }
}
