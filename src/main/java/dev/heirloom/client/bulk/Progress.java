package dev.heirloom.client.bulk;

/** Hears how a long job is getting on, from any of its threads. */
@FunctionalInterface
public interface Progress {
  long UNKNOWN = -1;
  Progress NONE = (stage, done, total) -> {};

  /** The job has dealt with {@code done} items of this stage's total, which may be unknown. */
  void report(String stage, long done, long total);
}
