package dev.heirloom.migrate.sstable;

import dev.heirloom.model.Slice;
import java.io.IOException;

/** When something was deleted, by the writer's timestamp and by the node's clock. */
record DeletionTime(long timestamp, int second) {
  /** Reads the form of twelve bytes, which 3.x keeps only for whole partitions. */
  static DeletionTime read(Input in) throws IOException {
    int second = in.int32();
    return new DeletionTime(in.int64(), second);
  }

  /** The second cannot tell, as its value for "never" changed after 1.0. */
  boolean happened() {
    return timestamp != Long.MIN_VALUE;
  }

  void applyTo(Slice slice, Atom.Sink sink) throws IOException {
    if (happened()) {
      sink.add(Atom.Deletion.ofRange(slice, timestamp, second));
    }
  }
}
