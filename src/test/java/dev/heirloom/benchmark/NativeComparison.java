package dev.heirloom.benchmark;

import dev.heirloom.benchmark.NativeLoad.Sample;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.Project;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;

/** Prepared reads and writes on the native port, beside Cassandra 5.0. */
final class NativeComparison {
  private static final int MANY = 64;
  private static final List<Integer> IN_FLIGHT = List.of(4, MANY);
  private static final int LONGEST_WARM_UP_SECONDS = 20;
  private static final int TURNS = 2;
  private static final double TARGET = 3;

  private final Settings settings;
  private final Report report;

  NativeComparison(Settings settings, Report report) {
    this.settings = settings;
    this.report = report;
  }

  void run() throws Exception {
    report.table(
        "The native port: Heirloom / Cassandra " + Release.V5_0.version(),
        "Statement",
        "In flight",
        "CPU, µs",
        "Calls a second",
        "Times less CPU");
    Path directory = Files.createTempDirectory(Files.createDirectories(Server.WORK), "native");
    InetSocketAddress address = new InetSocketAddress(settings.host, Ports.free());
    Process heirloom =
        HeirloomServer.heirloom(
            "serve",
            "--data=" + directory.resolve("heirloom"),
            "--listen=" + settings.host,
            "--port=0",
            "--native-port=" + address.getPort(),
            "--sync=periodic");
    try (RealCassandra cassandra =
        RealCassandra.builder(Release.V5_0)
            .host(settings.host)
            .directory(directory.resolve("cassandra"))
            .jvmOptions("-Xms2g", "-Xmx2g", "-XX:+UseG1GC")
            .start()) {
      Ports.awaitListener(heirloom, settings.host, address.getPort());
      try (NativeLoad ours = new NativeLoad(address, heirloom.toHandle());
          NativeLoad theirs = new NativeLoad(cassandra.nativeAddress(), cassandra.process())) {
        ours.fill();
        theirs.fill();
        compare("get", NativeLoad::get, ours, theirs);
        compare("slice", NativeLoad::slice, ours, theirs);
        compare("insert", NativeLoad::insert, ours, theirs);
      }
    } finally {
      heirloom.destroy();
      heirloom.waitFor();
      Project.deleteTree(directory);
    }
  }

  /** The servers take turns, so that a change in the machine's load falls on both. */
  private void compare(
      String name,
      Function<NativeLoad, CompletionStage<?>> call,
      NativeLoad ours,
      NativeLoad theirs)
      throws IOException, InterruptedException {
    warmUp(ours, call);
    warmUp(theirs, call);
    double seconds = settings.seconds / TURNS;
    for (int inFlight : IN_FLIGHT) {
      Sample our = Sample.NONE;
      Sample their = Sample.NONE;
      for (int turn = 0; turn < TURNS; turn++) {
        our = our.plus(ours.measure(() -> call.apply(ours), inFlight, seconds));
        their = their.plus(theirs.measure(() -> call.apply(theirs), inFlight, seconds));
      }
      double ratio = their.cpuPerCall() / our.cpuPerCall();
      report.row(
          name,
          inFlight,
          Report.text(our.cpuPerCall()) + " / " + Report.text(their.cpuPerCall()),
          Report.text(our.callsPerSecond()) + " / " + Report.text(their.callsPerSecond()),
          ratio);
      report.atLeast(
          "Native %s, %d in flight: times less CPU".formatted(name, inFlight), ratio, TARGET);
    }
  }

  /** Until the compiler takes under a twentieth of the server's time. */
  private void warmUp(NativeLoad load, Function<NativeLoad, CompletionStage<?>> call)
      throws IOException, InterruptedException {
    for (int second = 0; second < Math.min(settings.warmUp, LONGEST_WARM_UP_SECONDS); second++) {
      Sample sample = load.measure(() -> call.apply(load), MANY, 1);
      if (sample.compilingMicros() * 20 < sample.cpuMicros()) {
        return;
      }
    }
  }
}
