package dev.heirloom.benchmark;

import java.net.InetAddress;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code cli/benchmark}. */
@Command(
    name = "cli/benchmark",
    showDefaultValues = true,
    sortOptions = false,
    description = {
      "Starts Heirloom and a real Cassandra, puts the same load on both, checks every answer and"
          + " prints the ratios. It leaves report.md and chart.svg in target/benchmark.",
      "",
      "Parts:",
      "  workloads  CPU and latency of eleven workloads, and memory afterwards",
      "  synced     inserts on 32 connections, each synced before its answer",
      "  launch     the time from launch to the first answer",
      "  disk       the size of the same cells after compaction",
      "  cliffs     uses whose cost can jump: huge deletions, queues, large cells, expiry",
      "  restart    reads of many cells after a restart",
      "  scaling    a slice beside more cells, deletions, families and connections",
      "  loader     the load command beside the batch workload",
      "  native     prepared CQL reads and writes on the native port, beside Cassandra 5.0",
      "",
      "cli/benchmark gateway, alone, measures the latency that the gateway adds.",
      ""
    },
    footer = "%nExample:%n  cli/benchmark workloads --only slice,page")
public final class Benchmark implements Callable<Integer> {
  enum Part {
    WORKLOADS,
    SYNCED,
    LAUNCH,
    DISK,
    CLIFFS,
    RESTART,
    SCALING,
    LOADER,
    NATIVE
  }

  @Parameters(paramLabel = "PART", description = "What to measure.")
  List<Part> parts = List.of(Part.WORKLOADS, Part.SYNCED, Part.LAUNCH, Part.DISK);

  @Option(names = "--all", description = "Measure every part.")
  boolean all;

  @Mixin Settings settings;

  @Option(names = "--help", usageHelp = true, description = "Show this help.")
  boolean help;

  @Spec CommandSpec spec;

  public static void main(String[] args) {
    Runnable stopServers = () -> ProcessHandle.current().children().forEach(ProcessHandle::destroy);
    Runtime.getRuntime().addShutdownHook(new Thread(stopServers));
    System.exit(
        new CommandLine(new Benchmark()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    require(Runtime.version().feature() == 17, "Cassandra needs Java 17: set JAVA_HOME");
    require(InetAddress.getByName(settings.host).isLoopbackAddress(), "--host must be loopback");
    require(
        Math.min(settings.cells, Math.min(settings.manyCells, settings.hugeRow)) >= Cells.WIDE_ROW,
        "Numbers of cells must be at least " + Cells.WIDE_ROW);
    List<String> names = Comparison.allWorkloads(settings).stream().map(Workload::name).toList();
    require(settings.only == null || names.containsAll(settings.only), "Workloads are " + names);

    HeirloomServer.install();
    Report report = new Report(Server.WORK.resolve("report.md"));
    report.line(
        "%d %s cores, Java %s, %d connections, %s s for each workload and server."
            .formatted(
                Runtime.getRuntime().availableProcessors(),
                System.getProperty("os.arch"),
                System.getProperty("java.version"),
                settings.connections,
                settings.seconds));
    Comparison comparison = new Comparison(settings, report);
    for (Part part : all ? List.of(Part.values()) : parts) {
      switch (part) {
        case WORKLOADS -> comparison.workloads();
        case SYNCED -> comparison.syncedInserts();
        case LAUNCH -> comparison.launch();
        case DISK -> comparison.disk();
        case CLIFFS -> comparison.cliffs();
        case RESTART -> comparison.readsAfterRestart();
        case SCALING -> new Scaling(settings, report).run();
        case LOADER -> new Loading(settings, report).run();
        case NATIVE -> new NativeComparison(settings, report).run();
      }
    }
    report.summarize();
    return 0;
  }

  private void require(boolean condition, String problem) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), problem);
    }
  }
}
