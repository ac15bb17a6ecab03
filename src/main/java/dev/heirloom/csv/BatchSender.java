package dev.heirloom.csv;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.CellBatch;
import dev.heirloom.bulk.Connections;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.Workers;
import dev.heirloom.client.ConnectionSettings;
import java.util.List;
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

  /** The cells of a CQL row go in one batch, which keeps a list's elements in order. */
  void add(List<LiveCell> record) {
    for (LiveCell cell : record) {
      if (table.listOf(cell.address()) != null
          && requireNonNull(table.position(cell.address())).element() != null) {
        // An element can only be appended, so an earlier load's copy of it must go first.
        batch.remove(cell);
      }
      batch.add(cell);
      if (!table.isCql() && batch.isFull()) {
        dispatch();
      }
    }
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
