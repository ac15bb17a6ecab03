package dev.heirloom.benchmark;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** What a JVM's process uses, from Linux's /proc. */
final class Meter {
  private static final int MICROS_PER_TICK = 10_000;

  private final Path process;

  /** By thread: the JVM retires idle compiler threads, whose time must not then count as work. */
  private final Map<Path, Long> compilerTicks = new HashMap<>();

  /** Microseconds spent on work, and on compiling, which a long-running server no longer pays. */
  record Cpu(long work, long compiling) {}

  Meter(ProcessHandle process) {
    this.process = Path.of("/proc", Long.toString(process.pid()));
  }

  Cpu cpu() throws IOException {
    long total = ticks(stat(process));
    try (Stream<Path> threads = Files.list(process.resolve("task"))) {
      threads.forEach(this::noteIfCompiler);
    }
    long compiling = compilerTicks.values().stream().mapToLong(Long::longValue).sum();
    return new Cpu((total - compiling) * MICROS_PER_TICK, compiling * MICROS_PER_TICK);
  }

  /** Waits, for five seconds at most, until the process uses no more than a tenth of a core. */
  void awaitQuiet() throws IOException, InterruptedException {
    awaitQuiet(Duration.ofMillis(100));
  }

  /** The same for a quiet spell of another length. It gives up after fifty tries. */
  void awaitQuiet(Duration spell) throws IOException, InterruptedException {
    for (int i = 0; i < 50; i++) {
      long before = cpu().work();
      Thread.sleep(spell.toMillis());
      if (cpu().work() - before <= spell.toMillis() * 100) {
        return;
      }
    }
  }

  double residentMegabytes() throws IOException {
    String status = Files.readString(process.resolve("status"), StandardCharsets.ISO_8859_1);
    return Long.parseLong(status.replaceAll("(?s).*VmRSS:\\s*(\\d+) kB.*", "$1")) * 1024 / 1e6;
  }

  private void noteIfCompiler(Path thread) {
    try {
      String stat = stat(thread);
      if (stat.contains(" CompilerThre")) {
        compilerTicks.put(thread, ticks(stat));
      }
    } catch (IOException e) {
      // The thread has ended. Its time stays in the total.
    }
  }

  private static String stat(Path task) throws IOException {
    return Files.readString(task.resolve("stat"), StandardCharsets.ISO_8859_1);
  }

  /** User and system time. */
  private static long ticks(String stat) {
    String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ");
    return Long.parseLong(fields[11]) + Long.parseLong(fields[12]);
  }
}
