package dev.heirloom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.model.RequestException;
import dev.heirloom.syntax.Texts;
import dev.heirloom.testkit.SetUpFile;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The {@code heirloom} command. */
@Command(
    name = "heirloom",
    description = "A server and tools for Apache Cassandra's Thrift API.",
    footer = "%nExample:%n  heirloom tutorial",
    versionProvider = Main.Version.class)
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          TutorialCommand.class,
          ServeCommand.class,
          ShellCommand.class,
          CqlCommand.class,
          LoadCommand.class,
          ExportCommand.class,
          ImportCommand.class,
          CopyCommand.class,
          UpgradeCheckCommand.class,
          UpgradePrepareCommand.class,
          UsersCommand.class,
          BackupCommand.class,
          RestoreCommand.class,
          KeptCommand.class,
          CheckCommand.class,
          SalvageCommand.class,
          CompactCommand.class,
          CompletionCommand.class);

  private static final List<Class<? extends Exception>> EXPECTED_FAILURES =
      List.of(
          CommandFailure.class,
          HeirloomException.class,
          IOException.class,
          InvalidValueException.class,
          MoveException.class,
          RequestException.class,
          SetUpFile.Failure.class);

  // There is no -h for help: cassandra-cli's users know it as the host.
  @Option(
      names = "--help",
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main() {}

  public static void main(String[] args) {
    Logging.install();
    Terminals.install();
    CommandLine line = commandLine(neededFor(args));
    // Without a locale, as under cron, Java would print other than ASCII as question marks.
    line.setOut(new PrintWriter(System.out, true, UTF_8));
    line.setErr(new PrintWriter(System.err, true, UTF_8));
    System.exit(line.execute(args));
  }

  public static CommandLine commandLine() {
    return commandLine(COMMANDS);
  }

  /** Describing a command to picocli takes time, so only the one that is asked for gets it. */
  private static List<Class<?>> neededFor(String[] args) {
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && args[0].equals(command.getAnnotation(Command.class).name())) {
        return command == CompletionCommand.class ? COMMANDS : List.of(command);
      }
    }
    return COMMANDS;
  }

  private static CommandLine commandLine(List<Class<?>> commands) {
    CommandLine line = new CommandLine(new Main());
    commands.forEach(line::addSubcommand);
    Converters.register(line);
    return line.setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setParameterExceptionHandler(Main::reportMisuse)
        .setExecutionExceptionHandler(Main::report);
  }

  /** A long list of options would push the mistake off the screen, so only commands are listed. */
  private static int reportMisuse(ParameterException mistake, String[] args) {
    CommandLine command = mistake.getCommandLine();
    PrintWriter err = command.getErr();
    err.println(mistake.getMessage());
    UnmatchedArgumentException.printSuggestions(mistake, err);
    if (command.getSubcommands().isEmpty()) {
      err.println("See `" + command.getCommandSpec().qualifiedName() + " --help`.");
    } else {
      command.usage(err);
    }
    return ExitCode.USAGE;
  }

  /** An expected failure is one line. Anything else is a bug, and keeps its stack trace. */
  private static int report(Exception thrown, CommandLine command, ParseResult parsed)
      throws Exception {
    Throwable failure =
        thrown instanceof UncheckedIOException unchecked
            ? Objects.requireNonNull(unchecked.getCause())
            : thrown;
    if (EXPECTED_FAILURES.stream().noneMatch(kind -> kind.isInstance(failure))) {
      throw thrown;
    }
    command
        .getErr()
        .println(command.getCommandSpec().qualifiedName() + ": " + Texts.describe(failure));
    return ExitCode.SOFTWARE;
  }

  /** Reads the version from the jar's manifest. */
  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"Heirloom " + Objects.toString(version, "(unpackaged)")};
    }
  }
}
