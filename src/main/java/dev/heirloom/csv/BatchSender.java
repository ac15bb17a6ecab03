package dev.heirloom.csv;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.bulk.Connections;
import dev.heirloom.client.bulk.Workers;
import dev.heirloom.client.bulk.WriteBatch;
import dev.heirloom.csv.CellMaker.NewCell;
import java.util.concurrent.atomic.AtomicLong;

/** Gathers cells into batches, and sends those over several connections at once. */
final class BatchSender implements AutoCloseable {
  private final FamilyDefinition family;
  private final Workers workers;
  private final Connections connections;
  private final AtomicLong acknowledged = new AtomicLong();
  private WriteBatch batch;

  BatchSender(ConnectionSettings settings, FamilyDefinition family, int threads) {
    this.family = family;
    workers = new Workers(threads);
    batch = new WriteBatch(family);
    connections = new Connections(settings);
  }

  void add(NewCell cell, long timestamp, int ttl) {
    batch.add(cell.address(), cell.value(), timestamp, ttl);
    if (batch.isFull()) {
      dispatch();
    }
  }

  /** Returns once the server has acknowledged every cell. */
  void finish() {
    dispatch();
    workers.finish();
  }

  long acknowledged() {
    return acknowledged.get();
  }

  @Override
  public void close() {
    workers.close();
    connections.close();
  }

  private void dispatch() {
    WriteBatch full = batch;
    batch = new WriteBatch(family);
    workers.submit(
        () -> {
          full.send(connections.get());
          acknowledged.addAndGet(full.size());
        });
  }
}
