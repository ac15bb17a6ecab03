package dev.heirloom.cli;

import java.util.Locale;

/** Times a job that moves cells, for its summary. */
final class Stopwatch {
  private final long started = System.nanoTime();

  /** Such as "in 1.5 s (15599 cells/s)". */
  String pace(long cells) {
    double seconds = (System.nanoTime() - started) / 1e9;
    return String.format(Locale.ROOT, "in %.1f s (%.0f cells/s)", seconds, cells / seconds);
  }
}
