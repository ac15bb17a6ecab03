package dev.heirloom.cli;

import dev.heirloom.client.HeirloomException;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.copy.KeyspaceCopy;
import dev.heirloom.migrate.copy.Tally;
import dev.heirloom.thrift.ConsistencyLevel;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code heirloom copy}. */
@Command(
    name = "copy",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Copy a keyspace's schema and live cells from one Thrift server to another.",
      "Timestamps are kept, TTLs start again, deletions are not copied, and counters are brought"
          + " to the source's values. After an interruption, run it again."
    },
    footer =
        "%nExample:%n  heirloom copy --from 127.0.0.1:9160 --to 127.0.0.1:9170 --keyspace Shop")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CopyCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Option(
      names = {"-k", "--keyspace"},
      required = true,
      paramLabel = "NAME",
      description = "The keyspace.")
  String keyspace;

  @Option(names = "--column-family", paramLabel = "NAME", description = "Only this family.")
  @Nullable String family;

  @Option(
      names = "--verify",
      description = "Copy nothing: compare both sides, and exit with 1 if they differ.")
  boolean verify;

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
  public Integer call() {
    Ranges.require(spec, "--threads", threads, 1, Ranges.MOST_THREADS);
    try (progress) {
      KeyspaceCopy copy =
          new KeyspaceCopy(
              servers.source().withConsistency(consistency),
              servers.target().withConsistency(consistency),
              keyspace,
              family,
              threads);
      if (!copy.unreachableTables().isEmpty()) {
        spec.commandLine()
            .getErr()
            .println(
                "Left out, since Thrift does not describe CQL3 tables: "
                    + String.join(", ", copy.unreachableTables()));
      }
      return verify ? verify(copy) : copy(copy);
    } catch (MoveException e) {
      throw new CommandFailure(String.valueOf(e.getMessage()));
    }
  }

  private int copy(KeyspaceCopy copy) {
    Stopwatch stopwatch = new Stopwatch();
    try {
      copy.copy(progress, this::report);
    } catch (HeirloomException e) {
      throw new CommandFailure("the copy is unfinished, and can be run again: " + e.getMessage());
    }
    out().printf("Copied %s cells %s%n", cells, stopwatch.pace(cells));
    return ExitCode.OK;
  }

  private int verify(KeyspaceCopy copy) {
    copy.verify(progress, this::report);
    out()
        .printf(
            "Compared %s cells: %s differences%n", cells, differences == 0 ? "no" : differences);
    return differences == 0 ? ExitCode.OK : ExitCode.SOFTWARE;
  }

  private void report(Tally tally) {
    progress.close();
    cells += tally.cells();
    differences += tally.differences();
    String remark = "";
    if (tally.differences() > 0) {
      remark = "; " + tally.differences() + " differences";
    } else if (!verify && tally.expiring() > 0) {
      remark = "; the TTLs of " + tally.expiring() + " may start again";
    }
    out()
        .printf("%s: %s cells in %s rows%s%n", tally.family(), tally.cells(), tally.rows(), remark);
    tally.firstDifferences().forEach(difference -> out().println("  " + difference));
  }

  private PrintWriter out() {
    return spec.commandLine().getOut();
  }
}
