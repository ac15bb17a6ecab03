package dev.heirloom.model;

import dev.heirloom.type.Bytes;

/**
 * One change to a row. Timestamps decide what survives, never the order of arrival: a deletion
 * covers timestamps up to and including its own; between values of one timestamp the greater, as
 * signed bytes, wins, and then the later expiry.
 */
public sealed interface Change {
  /** Takes each kind of change, so that a new kind cannot be forgotten anywhere. */
  interface Visitor<R> {
    R put(Put put);

    R increment(Increment increment);

    R delete(Delete delete);

    R deleteSlice(DeleteSlice delete);
  }

  <R> R accept(Visitor<R> visitor);

  /** Sets a cell for {@code ttl} seconds, or for ever if 0. Callers apply the table's default. */
  record Put(Bytes name, Bytes value, long timestamp, int ttl) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.put(this);
    }
  }

  /** Adds to a counter. This is the one change that must never be repeated. */
  record Increment(Bytes name, long delta) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.increment(this);
    }
  }

  /** Deletes one cell. A counter stays deleted, whatever comes later, until gc_grace has passed. */
  record Delete(Bytes name, long timestamp) implements Change {
    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.delete(this);
    }
  }

  /**
   * Deletes a slice of cells, or with {@link Slice#ALL} the row. Only the embedded store can spare
   * a bound, and only its CQL asks for that.
   */
  record DeleteSlice(Slice slice, boolean sparesFirst, boolean sparesLast, long timestamp)
      implements Change {
    public DeleteSlice(Slice slice, long timestamp) {
      this(slice, false, false, timestamp);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.deleteSlice(this);
    }
  }
}
