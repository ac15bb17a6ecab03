package dev.heirloom.thriftapi;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** The steps of one call and the time that each took. It holds no keys, names or values. */
final class Trace {
  private final UUID id;
  private final List<String> steps = new ArrayList<>();
  private long latest = System.nanoTime();

  Trace(UUID id) {
    this.id = id;
  }

  /** Notes what was done since the last step. */
  void step(String done) {
    long micros = (System.nanoTime() - latest) / 1_000;
    steps.add(done + " in " + micros + " us");
    latest = System.nanoTime();
  }

  String describe(String method) {
    return "Trace " + id + " of " + method + ": " + String.join("; ", steps);
  }
}
