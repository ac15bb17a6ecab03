package dev.heirloom.client;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/** The ends of a slice as Thrift takes them, in the order of reading. */
record Bounds(Bound start, Bound finish) {
  /** Thrift's bounds are inclusive, so the client drops a cell that equals an exclusive one. */
  record Bound(Bytes name, boolean inclusive) {
    static final Bound OPEN = new Bound(Bytes.EMPTY, true);

    boolean excludes(Bytes cellName, DataType comparator) {
      return !inclusive && comparator.compare(name, cellName) == 0;
    }
  }

  Bounds swapped() {
    return new Bounds(finish, start);
  }

  /** Whether these forward bounds cross, which a server would refuse. */
  boolean isEmpty(DataType comparator) {
    return !start.name.isEmpty()
        && !finish.name.isEmpty()
        && comparator.compare(start.name, finish.name) > 0;
  }
}
