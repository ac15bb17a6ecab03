package dev.heirloom.cli;

import dev.heirloom.bulk.Messages;
import dev.heirloom.bulk.Throttle;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.client.UnknownExpiry;
import dev.heirloom.migrate.copy.Bookmarks;
import dev.heirloom.migrate.copy.CopySettings;
import dev.heirloom.migrate.copy.KeyspaceCopy;
import dev.heirloom.migrate.copy.Tally;
import dev.heirloom.thrift.ConsistencyLevel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code heirloom copy}. */
@Command(
    name = "copy",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Copy a keyspace's schema and live cells from one Thrift server to another.",
      "Families and CQL tables keep their timestamps and expiry, and counters are brought to the"
          + " source's values. After an interruption, run it again: it goes on where it stopped."
    },
    footer =
        "%nExample:%n  heirloom copy --from 127.0.0.1:9160 --to 127.0.0.1:9170 --keyspace Shop")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CopyCommand extends Subcommand {
  @Option(
      names = {"-k", "--keyspace"},
      required = true,
      paramLabel = "NAME",
      description = "The keyspace.")
  String keyspace;

  @Option(
      names = {"--column-family", "--table"},
      split = ",",
      paramLabel = "NAME",
      description = "Only these families or tables.")
  List<String> tables = new ArrayList<>();

  @Option(
      names = "--verify",
      description = "Copy nothing: compare both sides, and exit with 1 if they differ.")
  boolean verify;

  @Option(names = "--prune", description = "Also delete from the target what the source lacks.")
  boolean prune;

  @Option(
      names = "--unknown-expiry",
      paramLabel = "CHOICE",
      description =
          "For a cell whose expiry nothing tells: stop (default), restart its TTL, or skip it.")
  UnknownExpiry unknownExpiry = UnknownExpiry.STOP;

  @Option(
      names = "--allow-reordering",
      description = "Copy from an ordered partitioner to a hashed one.")
  boolean allowReordering;

  @Option(
      names = "--rate",
      paramLabel = "MB",
      description = "Read at most this many MiB a second from the source.")
  double rate = Double.POSITIVE_INFINITY;

  @Option(
      names = "--state",
      paramLabel = "FILE",
      description = "Where to note how far the copy is (default: in ~/.heirloom).")
  @Nullable Path state;

  @Option(names = "--restart", description = "Read everything, even after an interruption.")
  boolean restart;

  @Mixin CopyOptions servers;

  @Option(
      names = "--consistency",
      paramLabel = "LEVEL",
      description = "The level on both sides (default: ${DEFAULT-VALUE}).")
  ConsistencyLevel consistency = ConsistencyLevel.QUORUM;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many token ranges to work on at once (default: ${DEFAULT-VALUE}).")
  int threads = 4;

  private final ProgressDisplay progress = new ProgressDisplay();
  private long cells;
  private long differences;

  @Override
  void run() throws IOException {
    checkThreads(threads);
    require(rate > 0, "--rate must be above 0");
    require(!(verify && prune), "--verify writes nothing, so it takes no --prune");
    CopySettings settings =
        new CopySettings(
            servers.source().withConsistency(consistency),
            servers.target().withConsistency(consistency),
            keyspace,
            tables,
            threads,
            new Throttle(rate * (1 << 20)),
            prune,
            allowReordering,
            unknownExpiry);
    try (progress;
        KeyspaceCopy copy = new KeyspaceCopy(settings, this::warn)) {
      if (verify) {
        verify(copy);
      } else {
        copy(copy, settings.job());
      }
    }
  }

  private void copy(KeyspaceCopy copy, UUID job) throws IOException {
    Path file =
        state != null
            ? state
            : Path.of(System.getProperty("user.home"), ".heirloom", "copy-" + job);
    Stopwatch stopwatch = new Stopwatch();
    try {
      copy.copy(Bookmarks.open(file, job, restart, this::warn), progress, this::report);
    } catch (HeirloomException e) {
      throw new CommandFailure("the copy is unfinished, and can be run again: " + e.getMessage());
    }
    printf("Copied %s cells %s%n", cells, stopwatch.pace(cells));
  }

  private void verify(KeyspaceCopy copy) {
    copy.verify(progress, this::report);
    printf("Compared %s cells: %s differences%n", cells, differences == 0 ? "no" : differences);
    failUnless(differences == 0);
  }

  private void report(Tally tally) {
    progress.close();
    cells += tally.get(Tally.Count.CELLS);
    differences += tally.get(Tally.Count.DIFFERENCES);
    out().println(tally);
    tally.firstDifferences().forEach(difference -> out().println("  " + difference));
  }

  private void warn(String warning) {
    err().println(Messages.printable(warning));
  }
}
