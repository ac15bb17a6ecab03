package dev.heirloom.client.bulk;

/** The progress of a copy. */
@FunctionalInterface
public interface Progress extends dev.heirloom.client.Progress {
  Progress NONE = (stage, done, total) -> {};
}
