package dev.heirloom.csv;

import dev.heirloom.bulk.CellBatch;
import dev.heirloom.bulk.Connections;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.Workers;
import dev.heirloom.client.ConnectionSettings;
import java.util.concurrent.atomic.AtomicLong;

/** Gathers cells into batches, and sends those over several connections at once. */
final class BatchSender implements AutoCloseable {
  private final RemoteTable table;
  private final Workers workers;
  private final Connections connections;
  private final AtomicLong acknowledged = new AtomicLong();
  private CellBatch batch;

  BatchSender(ConnectionSettings settings, RemoteTable table, int threads) {
    this.table = table;
    workers = new Workers(threads);
    batch = table.newBatch();
    connections = new Connections(settings);
  }

  void add(LiveCell cell) {
    batch.add(cell);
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
    CellBatch full = batch;
    batch = table.newBatch();
    workers.submit(
        () -> {
          full.send(connections.get());
          acknowledged.addAndGet(full.size());
        });
  }
}
