package dev.heirloom.benchmark;

import dev.heirloom.benchmark.Meter.Cpu;
import dev.heirloom.benchmark.Workload.Task;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;

/**
 * Times a workload in a closed loop. Servers take turns in half-second rounds, so that a busy
 * machine slows all alike.
 *
 * @param seconds the measured time for each server
 * @param longestWarmUp in seconds
 */
record Timer(double seconds, int longestWarmUp) {
  private static final double ROUND_SECONDS = 0.5;

  /** What one server did. Times are in microseconds, and the CPU time is that of one operation. */
  record Result(double perSecond, double median, double p99, double cpu) {}

  Result measure(Workload workload, Crew crew) throws Exception {
    return measure(workload, List.of(crew)).get(0);
  }

  /** A server's CPU counts until it falls quiet, so that work which it puts off is not free. */
  List<Result> measure(Workload workload, List<Crew> crews) throws Exception {
    System.err.println("measuring " + workload.name());
    List<Run> runs = new ArrayList<>();
    for (Crew crew : crews) {
      runs.add(new Run(crew, workload.setup().assign(crew)));
    }
    for (Run run : runs) {
      run.warmUp(longestWarmUp);
    }
    for (Run run : runs) {
      run.begin();
    }
    long rounds = Math.max(1, Math.round(seconds / ROUND_SECONDS));
    for (int round = 0; round < rounds; round++) {
      for (Run run : runs) {
        run.round(seconds / rounds);
      }
    }
    List<Result> results = new ArrayList<>();
    for (Run run : runs) {
      results.add(run.end());
    }
    for (Run run : runs) {
      run.verify();
    }
    return results;
  }

  /** One workload on one server. */
  private static final class Run {
    private final Crew crew;
    private final Meter meter;
    private final List<Task> tasks;
    private final Histogram latencies = new Histogram(2);
    private long nanos;
    private long cpuBefore;

    Run(Crew crew, List<Task> tasks) {
      this.crew = crew;
      this.tasks = tasks;
      meter = crew.server().meter();
    }

    /** Runs until compiling takes under a tenth of the CPU: cold code costs twice as much. */
    void warmUp(int longest) throws Exception {
      for (int second = 0; second < longest; second++) {
        Cpu before = meter.cpu();
        round(1);
        Cpu after = meter.cpu();
        if (after.compiling() - before.compiling() < (after.work() - before.work()) / 10) {
          return;
        }
      }
      System.err.println(crew.server().name() + " is not warm after " + longest + " s");
    }

    void begin() throws Exception {
      meter.awaitQuiet();
      latencies.reset();
      nanos = 0;
      cpuBefore = meter.cpu().work();
    }

    void round(double duration) throws InterruptedException {
      long start = System.nanoTime();
      long deadline = start + (long) (duration * 1e9);
      List<Histogram> each = crew.onEach(worker -> repeat(tasks.get(worker.number), deadline));
      nanos += System.nanoTime() - start;
      each.forEach(latencies::add);
    }

    Result end() throws Exception {
      meter.awaitQuiet();
      double operations = latencies.getTotalCount();
      return new Result(
          operations * 1e9 / nanos,
          latencies.getValueAtPercentile(50) / 1e3,
          latencies.getValueAtPercentile(99) / 1e3,
          (meter.cpu().work() - cpuBefore) / operations);
    }

    void verify() throws InterruptedException {
      crew.share(tasks.size(), (worker, number) -> tasks.get(number).verify());
    }

    private static Histogram repeat(Task task, long deadline) throws Exception {
      Histogram latencies = new Histogram(2);
      long start = System.nanoTime();
      do {
        task.run();
        long end = System.nanoTime();
        latencies.recordValue(end - start);
        start = end;
      } while (start - deadline < 0);
      return latencies;
    }
  }
}
