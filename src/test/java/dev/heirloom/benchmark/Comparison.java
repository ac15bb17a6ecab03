package dev.heirloom.benchmark;

import dev.heirloom.benchmark.Server.Sync;
import dev.heirloom.benchmark.Timer.Result;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The parts that set Heirloom beside Cassandra. A ratio above 1 is in Heirloom's favour. */
record Comparison(Settings settings, Report report) {
  private static final Set<String> SLICES = Set.of("slice", "reversed", "page");
  private static final int SYNCED_CONNECTIONS = 32;

  private interface Contest {
    void run(Server heirloom, Server cassandra) throws Exception;
  }

  private interface Gauge {
    double read(Server server) throws Exception;
  }

  /** How many times less CPU time and p99 latency Heirloom had, by workload. */
  private record Ratios(Map<String, Double> cpu, Map<String, Double> p99) {}

  /** Reads come first, so that they do not pay for the compactions that writes leave behind. */
  static List<Workload> allWorkloads(Settings settings) {
    List<Workload> all = new ArrayList<>(new Reads(settings.cells).workloads());
    all.addAll(Writes.workloads(settings.cells, settings.connections));
    return all;
  }

  void workloads() throws Exception {
    onFreshServers(
        Sync.PERIODIC,
        (heirloom, cassandra) -> {
          load(new Reads(settings.cells), heirloom, cassandra);
          Ratios ratios = race("Workloads", allWorkloads(settings), heirloom, cassandra);
          double mean = geometricMean(ratios.cpu().values());
          report.atLeast("Times less CPU, geometric mean", mean, 4.5);
          ratios.cpu().forEach(this::judgeCpu);
          report.atLeast(
              "Times lower p99, geometric mean", geometricMean(ratios.p99().values()), 3);
          memory(heirloom, cassandra);
          ratios.cpu().put("geometric mean", mean);
          String title = "Server CPU per call: times less than " + cassandra.name();
          Files.writeString(Server.WORK.resolve("chart.svg"), Chart.draw(title, ratios.cpu()));
        });
  }

  void syncedInserts() throws Exception {
    onFreshServers(
        Sync.ALWAYS,
        (heirloom, cassandra) -> {
          try (Crew ours = new Crew(heirloom, SYNCED_CONNECTIONS);
              Crew theirs = new Crew(cassandra, SYNCED_CONNECTIONS)) {
            List<Result> results = settings.timer().measure(Writes.INSERT, List.of(ours, theirs));
            double ratio = results.get(0).perSecond() / results.get(1).perSecond();
            report.table("Synced inserts", "", heirloom.name(), cassandra.name(), "Times more");
            report.row("A second", results.get(0).perSecond(), results.get(1).perSecond(), ratio);
            report.atLeast("Times more synced inserts", ratio, 2);
          }
        });
  }

  /** The median of three restarts: the first launch also creates files and fetches jars. */
  void launch() throws Exception {
    Gauge median =
        server -> {
          double[] seconds = {server.restart(), server.restart(), server.restart()};
          Arrays.sort(seconds);
          return seconds[1];
        };
    onFreshServers(
        Sync.PERIODIC,
        (heirloom, cassandra) -> {
          double ratio = less("Launch to first answer", "Seconds", median, heirloom, cassandra);
          report.atLeast("Times quicker launch", ratio, 2);
        });
  }

  /**
   * This has servers of its own, since timed writes leave each with a different number of cells.
   */
  void disk() throws Exception {
    onFreshServers(
        Sync.PERIODIC,
        (heirloom, cassandra) -> {
          load(new Reads(settings.cells), heirloom, cassandra);
          double ratio =
              less("Disk after compaction", "MB", Server::compactedMegabytes, heirloom, cassandra);
          report.atLeast("Times less disk", ratio, 1);
        });
  }

  void cliffs() throws Exception {
    onFreshServers(
        Sync.PERIODIC,
        (heirloom, cassandra) -> {
          Map<Cliffs.Figure, Double> ours = cliffsOf(heirloom);
          Map<Cliffs.Figure, Double> theirs = cliffsOf(cassandra);
          report.table("Cliffs", "Figure", heirloom.name(), cassandra.name(), "Times less");
          for (Cliffs.Figure figure : Cliffs.Figure.values()) {
            report.row(
                figure.title,
                ours.get(figure),
                theirs.get(figure),
                theirs.get(figure) / ours.get(figure));
            figure.judge(ours.get(figure), theirs.get(figure), report);
          }
        });
  }

  private Map<Cliffs.Figure, Double> cliffsOf(Server server) throws Exception {
    try (Crew crew = new Crew(server, 2)) {
      Timer brief = new Timer(settings.seconds / 4, settings.warmUp);
      return new Cliffs(crew, settings.cliffCells, Duration.ofSeconds(15), brief).measure();
    }
  }

  void readsAfterRestart() throws Exception {
    Reads reads = new Reads(settings.manyCells);
    onFreshServers(
        Sync.PERIODIC,
        (heirloom, cassandra) -> {
          load(reads, heirloom, cassandra);
          heirloom.restart();
          cassandra.restart();
          race("Reads after a restart", reads.workloads(), heirloom, cassandra)
              .cpu()
              .forEach(
                  (name, ratio) ->
                      report.atLeast("Times less CPU after a restart, " + name, ratio, 3));
        });
  }

  private void judgeCpu(String workload, double ratio) {
    report.atLeast("Times less CPU, " + workload, ratio, SLICES.contains(workload) ? 6 : 2);
  }

  private void memory(Server heirloom, Server cassandra) throws Exception {
    Gauge resident = server -> server.meter().residentMegabytes();
    double ratio = less("Resident memory afterwards", "MB", resident, heirloom, cassandra);
    report.atLeast("Times less resident memory", ratio, 4);
    report.atMost("Resident memory, MB", resident.read(heirloom), 600);
  }

  private Ratios race(String title, List<Workload> workloads, Server heirloom, Server cassandra)
      throws Exception {
    Ratios ratios = new Ratios(new LinkedHashMap<>(), new LinkedHashMap<>());
    report.table(
        title + ": Heirloom / " + cassandra.name(),
        "Workload",
        "Calls a second",
        "p50, µs",
        "p99, µs",
        "CPU, µs",
        "Times lower p99",
        "Times less CPU");
    try (Crew ourCrew = new Crew(heirloom, settings.connections);
        Crew theirCrew = new Crew(cassandra, settings.connections)) {
      for (Workload workload : workloads.stream().filter(settings::includes).toList()) {
        List<Result> results = settings.timer().measure(workload, List.of(ourCrew, theirCrew));
        Result ours = results.get(0);
        Result theirs = results.get(1);
        ratios.cpu().put(workload.name(), theirs.cpu() / ours.cpu());
        ratios.p99().put(workload.name(), theirs.p99() / ours.p99());
        report.row(
            workload.name(),
            pair(ours.perSecond(), theirs.perSecond()),
            pair(ours.median(), theirs.median()),
            pair(ours.p99(), theirs.p99()),
            pair(ours.cpu(), theirs.cpu()),
            ratios.p99().get(workload.name()),
            ratios.cpu().get(workload.name()));
      }
    }
    return ratios;
  }

  /** Reports a measure of which less is better, and returns its ratio. */
  private double less(String title, String unit, Gauge gauge, Server heirloom, Server cassandra)
      throws Exception {
    double ours = gauge.read(heirloom);
    double theirs = gauge.read(cassandra);
    report.table(title, "", heirloom.name(), cassandra.name(), "Times less");
    report.row(unit, ours, theirs, theirs / ours);
    return theirs / ours;
  }

  private void load(Reads reads, Server... servers) throws Exception {
    for (Server server : servers) {
      try (Crew crew = new Crew(server, settings.connections)) {
        reads.load(crew);
      }
    }
  }

  private void onFreshServers(Sync sync, Contest contest) throws Exception {
    try (Server heirloom = new HeirloomServer(settings.host, sync);
        Server cassandra = new CassandraServer(settings.release(), settings.host, sync)) {
      heirloom.start();
      cassandra.start();
      contest.run(heirloom, cassandra);
    }
  }

  private static String pair(double ours, double theirs) {
    return Report.text(ours) + " / " + Report.text(theirs);
  }

  private static double geometricMean(Collection<Double> ratios) {
    return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElseThrow());
  }
}
