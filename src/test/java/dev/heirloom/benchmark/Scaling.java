package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.Cells.GROUP;
import static dev.heirloom.benchmark.Cells.TIMESTAMP;
import static dev.heirloom.benchmark.Cells.WIDE_ROW;

import dev.heirloom.benchmark.Server.Sync;
import dev.heirloom.benchmark.Timer.Result;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;

/** What a slice of 100 cells costs Heirloom as the things around it grow. */
record Scaling(Settings settings, Report report) {
  private static final int GROUPS = WIDE_ROW / GROUP;
  private static final int CONNECTIONS = 100;

  void run() throws Exception {
    try (Server server = new HeirloomServer(settings.host, Sync.PERIODIC)) {
      server.start();
      try (Crew crew = new Crew(server, settings.connections)) {
        report.table(
            "Scaling: a slice of 100 cells",
            "Case",
            "Calls a second",
            "p99, µs",
            "CPU, µs",
            "Times the first's CPU",
            "Resident MB");
        Workload plain = rowOf(crew, "small", WIDE_ROW);
        Result base = settings.timer().measure(plain, crew);
        print(plain, base, base, server);
        try (Crew many = new Crew(server, CONNECTIONS)) {
          compare(new Workload(CONNECTIONS + " connections", plain.setup()), many, base);
        }
        compare(rowOf(crew, "huge", settings.hugeRow), crew, base);
        compare(afterDeletions(crew), crew, base);
        compare(manyFamilies(crew), crew, base);
      }
    }
  }

  private static Workload rowOf(Crew crew, String family, int cells) throws Exception {
    return slices("a row of %,d cells".formatted(cells), row(crew, family, cells), cells);
  }

  /** The deleted ranges are disjoint, and lie between the groups that are read. */
  private Workload afterDeletions(Crew crew) throws Exception {
    Family family = row(crew, "deletions", WIDE_ROW);
    int each = settings.deletions / GROUPS;
    crew.share(GROUPS, (worker, group) -> deleteRangesAfter(worker, family, group, each));
    return slices("%,d range deletions in the row".formatted(each * GROUPS), family, WIDE_ROW);
  }

  private Workload manyFamilies(Crew crew) throws Exception {
    List<Family> families = new ArrayList<>();
    for (int i = 0; i < settings.families; i++) {
      families.add(row(crew, "family" + i, GROUP));
    }
    return Workload.of(
        "any of %,d families".formatted(families.size()),
        worker -> worker.expectGroup(families.get(worker.random.nextInt(families.size())), 0, 0));
  }

  /** A new family with one row. */
  private static Family row(Crew crew, String name, int cells) throws Exception {
    Family family = crew.create(Family.of(name));
    crew.share(cells / GROUP, (worker, group) -> worker.write(family, 0, group * GROUP, GROUP));
    return family;
  }

  private static Workload slices(String name, Family family, int cells) {
    return Workload.of(
        name, worker -> worker.expectGroup(family, 0, worker.random.nextInt(cells / GROUP)));
  }

  private static void deleteRangesAfter(Worker worker, Family family, int group, int count)
      throws TException {
    List<Mutation> deletions = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      String first = Cells.group(group) + "-" + i;
      SliceRange range = new SliceRange().setReversed(false).setCount(GROUP);
      range.setStart(Cells.start(first)).setFinish(Cells.end(first));
      Deletion deletion = new Deletion().setTimestamp(TIMESTAMP + 1);
      deletion.setPredicate(new SlicePredicate().setSlice_range(range));
      deletions.add(new Mutation().setDeletion(deletion));
    }
    worker.thrift.batch_mutate(
        Map.of(ByteBuffer.wrap(Cells.key(0)), Map.of(family.name(), deletions)),
        ConsistencyLevel.ONE);
  }

  private void compare(Workload workload, Crew crew, Result base) throws Exception {
    print(workload, settings.timer().measure(workload, crew), base, crew.server());
  }

  private void print(Workload workload, Result result, Result base, Server server)
      throws Exception {
    report.row(
        workload.name(),
        result.perSecond(),
        result.p99(),
        result.cpu(),
        result.cpu() / base.cpu(),
        server.meter().residentMegabytes());
  }
}
