package dev.heirloom.client;

/** Hears how a long job, such as a load, is getting on. Any of the job's threads may report. */
@FunctionalInterface
public interface Progress {
  /** A total that the job cannot tell yet. */
  long UNKNOWN = -1;

  /** Ignores all reports. */
  Progress NONE = (stage, done, total) -> {};

  /** The job has dealt with {@code done} items of this stage's total, which may be unknown. */
  void report(String stage, long done, long total);
}
