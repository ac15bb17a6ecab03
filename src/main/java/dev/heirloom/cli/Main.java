package dev.heirloom.cli;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.ScopeType;

/** The {@code heirloom} command. */
@Command(
    name = "heirloom",
    description = "A server and tools for Apache Cassandra's Thrift API.",
    footer = "%nExample:%n  heirloom tutorial",
    versionProvider = Main.Version.class,
    subcommands = {UsersCommand.class, CompletionCommand.class})
public final class Main {
  private static final List<Class<? extends Exception>> EXPECTED_FAILURES =
      List.of(
          CommandFailure.class,
          HeirloomException.class,
          IOException.class,
          InvalidValueException.class,
          RequestException.class);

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
    System.exit(commandLine().execute(args));
  }

  public static CommandLine commandLine() {
    return new CommandLine(new Main())
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false)
        .setExecutionExceptionHandler(Main::report);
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
    command.getErr().println(command.getCommandSpec().qualifiedName() + ": " + describe(failure));
    return ExitCode.SOFTWARE;
  }

  /** The JDK's message for these two is only the path. */
  private static String describe(Throwable failure) {
    if (failure instanceof NoSuchFileException missing) {
      return missing.getFile() + " does not exist";
    }
    if (failure instanceof AccessDeniedException denied) {
      return "no permission to use " + denied.getFile();
    }
    return Objects.toString(failure.getMessage(), failure.toString());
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
