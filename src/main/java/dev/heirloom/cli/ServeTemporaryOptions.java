package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.syntax.Texts;
import dev.heirloom.testkit.ControlPort;
import dev.heirloom.testkit.SetUpFile;
import dev.heirloom.testkit.TemporaryServer;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The options of {@code serve} that make it a server for tests. */
final class ServeTemporaryOptions {
  /** The other options that such a server honours. */
  private static final Set<String> SHARED =
      Set.of(
          "--allow-anonymous",
          "--cluster-name",
          "--config",
          "--datacenter",
          "--listen",
          "--native-port",
          "--partitioner",
          "--port",
          "--rack",
          "--release");

  private static final Set<String> OWN = Set.of("--temporary", "--init", "--control-port");

  @Option(
      names = "--temporary",
      description = "Serve throw-away data for tests, and print the ports as one line of JSON.")
  boolean isChosen;

  @Option(
      names = "--init",
      paramLabel = "FILE",
      arity = "1..*",
      description =
          "With --temporary: run these .cli and .cql scripts at the start and at each reset.")
  List<Path> scripts = new ArrayList<>();

  @Option(
      names = "--control-port",
      paramLabel = "PORT",
      converter = Converters.Port.class,
      description =
          "With --temporary: the HTTP port that resets the server and moves its clock (default: any that is free).")
  int controlPort;

  /** Refuses an option that would be ignored, in this mode or out of it. */
  void check(CommandSpec command) {
    for (OptionSpec given : command.commandLine().getParseResult().matchedOptions()) {
      String name = given.longestName();
      if (isChosen && !OWN.contains(name) && !SHARED.contains(name)) {
        throw new CommandFailure(name + " has no effect with --temporary");
      }
      if (!isChosen && OWN.contains(name) && !name.equals("--temporary")) {
        throw new CommandFailure(name + " needs --temporary");
      }
    }
  }

  /** Serves until stopped, and then deletes the data. */
  void serve(Supplier<Heirloom.Builder> settings, PrintWriter out)
      throws IOException, InterruptedException {
    try (StopSignal stop = new StopSignal();
        TemporaryServer server =
            new TemporaryServer(
                settings.get(),
                scripts.stream().map(SetUpFile::of).map(SetUpFile::asScript).toList());
        ControlPort control = new ControlPort(server, controlPort)) {
      server.reset();
      out.println(control.announcement());
      out.flush();
      stop.await();
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(Texts.describe(e));
    }
  }
}
