package dev.heirloom.benchmark;

import dev.heirloom.testing.Release;
import java.util.List;
import picocli.CommandLine.Option;

/** The benchmark's options. */
final class Settings {
  @Option(names = "--against-3.11", description = "Compare with Cassandra 3.11 rather than 2.2.")
  boolean against311;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "WORKLOAD",
      description =
          "Of get, slice, reversed, page, multiget, scan, hot, counter, insert, update and batch.")
  List<String> only;

  @Option(names = "--seconds", description = "Measured time for each workload and server.")
  double seconds = 4;

  @Option(names = "--warm-up", description = "Longest warm-up for each, in seconds.")
  int warmUp = 30;

  @Option(names = "--connections", description = "Each has one call in flight.")
  int connections = 4;

  @Option(names = "--cells", description = "Cells in wide rows, and as many in narrow ones.")
  int cells = 200_000;

  @Option(names = "--many-cells", description = "The same for restart.")
  int manyCells = 2_000_000;

  @Option(
      names = "--huge-row",
      description = "Cells in the largest row of scaling, and in the loader's.")
  int hugeRow = 10_000_000;

  @Option(names = "--cliff-cells", description = "Cells written for each figure of cliffs.")
  int cliffCells = 1_000_000;

  @Option(names = "--deletions", description = "Range deletions in scaling.")
  int deletions = 100_000;

  @Option(names = "--families", description = "Column families in scaling.")
  int families = 1_000;

  @Option(names = "--host", description = "The loopback address that the servers bind.")
  String host = "127.0.0.1";

  Release release() {
    return against311 ? Release.V3_11 : Release.V2_2;
  }

  Timer timer() {
    return new Timer(seconds, warmUp);
  }

  boolean includes(Workload workload) {
    return only == null || only.contains(workload.name());
  }
}
