package dev.heirloom.cli;

import dev.heirloom.rocks.RocksMaintenance;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code heirloom kept}. */
@Command(
    name = "kept",
    description = "Undo a truncate or a drop, or free its data, while it is served or not.",
    footer = {
      "%nExample:",
      "  heirloom kept list heirloom-data",
      "  heirloom kept restore heirloom-data Shop.Items"
    })
@SuppressWarnings("NullAway.Init")
final class KeptCommand {
  private static final String EXAMPLE = "%nExample:%n  heirloom kept ";
  private static final String WHICH = "A number from the list, or KEYSPACE.TABLE.";
  private static final String ALL = "all";

  @Spec CommandSpec spec;

  @Command(
      description = "List what was truncated or dropped and is still kept.",
      footer = EXAMPLE + "list heirloom-data")
  void list(@Mixin Data data) throws IOException {
    print(RocksMaintenance.listKept(data.directory));
  }

  @Command(
      description = "Bring a table back. If it exists, its kept cells join those written since.",
      footer = EXAMPLE + "restore heirloom-data Shop.Items")
  void restore(
      @Mixin Data data,
      @Parameters(index = "1", paramLabel = "WHICH", description = WHICH) String which,
      @Option(
              names = "--as",
              paramLabel = "NAME",
              description = "Make it a new table of its keyspace, without indexes.")
          @Nullable String name)
      throws IOException {
    print(RocksMaintenance.bringBack(data.directory, which, name));
  }

  @Command(description = "Delete kept data for good.", footer = EXAMPLE + "free heirloom-data all")
  void free(
      @Mixin Data data,
      @Parameters(index = "1", paramLabel = "WHICH", description = WHICH + " Or `all`.")
          String which)
      throws IOException {
    print(RocksMaintenance.freeKept(data.directory, which.equals(ALL) ? null : which));
  }

  private void print(String text) {
    text.lines().forEach(spec.commandLine().getOut()::println);
  }

  static final class Data {
    @Parameters(index = "0", paramLabel = "DIR", description = "The data directory.")
    Path directory;
  }
}
