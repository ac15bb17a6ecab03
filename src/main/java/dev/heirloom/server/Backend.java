package dev.heirloom.server;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Gap;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Where a server keeps its data: the embedded store, or a Cassandra cluster. */
public interface Backend extends Closeable {
  Store store();

  /** Runs CQL on the same data. */
  QueryEngine queryEngine(Timestamps clock, Topology topology);

  /** Where its store departs from the contract of {@link Store}. */
  Set<Gap> gaps();

  /** What an operator should watch, beyond the figures that every server has. */
  List<Gauge> gauges();

  /** Says where the data is, for the log. */
  String describe();

  /** Ends its background work and closes the store. No call may be in flight. */
  @Override
  void close() throws IOException;

  /** Opens a back end, once the server has its ports. */
  @FunctionalInterface
  interface Opener {
    Backend open(Timestamps clock) throws IOException;
  }

  /** A figure that is read whenever it is asked for. */
  record Gauge(String name, String description, Supplier<Number> value) {}
}
