package dev.heirloom.store;

/** Where a store departs from its contract. The contract's tests check what it does instead. */
public enum Gap {
  /** A cell reports the time that it has left as its TTL. */
  TTLS_COUNT_DOWN,
  /** At one timestamp an expiring value wins, and then the greater as unsigned bytes. */
  OTHER_TIES,
  /** The smallest timestamp is refused. */
  NO_SMALLEST_TIMESTAMP,
  /** A name is refused if a reversed component of it is empty. */
  NO_EMPTY_REVERSED_COMPONENTS,
  /** Counters of several rows are refused in a write that must be atomic. */
  NO_ATOMIC_COUNTERS,
  /** A condition may be on names or on the row's absence, and the write has one timestamp. */
  ONLY_THRIFT_CONDITIONS,
  /** A comparator cannot be changed. */
  FIXED_COMPARATORS,
  /** The strategies that Cassandra 5 dropped are refused, and so is a datacenter that it lacks. */
  FEWER_STRATEGIES,
  /** A table of the CQL layout is refused. */
  NO_CQL_CELLS
}
