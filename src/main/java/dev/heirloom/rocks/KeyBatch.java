package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Changes to keys, gathered outside the heap, that {@link Database#write} applies as one. */
final class KeyBatch implements AutoCloseable {
  private final WriteBatch batch = new WriteBatch();

  void put(Bytes key, Bytes value) {
    add(() -> batch.put(key.toArray(), value.toArray()));
  }

  /** Adds to the end of a value without reading it. */
  void append(Bytes key, Bytes suffix) {
    add(() -> batch.merge(key.toArray(), suffix.toArray()));
  }

  void delete(Bytes key) {
    add(() -> batch.delete(key.toArray()));
  }

  void delete(Span span) {
    add(() -> batch.deleteRange(span.from().toArray(), span.to().toArray()));
  }

  WriteBatch get() {
    return batch;
  }

  @Override
  public void close() {
    batch.close();
  }

  private static void add(Database.Action step) {
    try {
      step.run();
    } catch (RocksDBException e) {
      throw Database.failure(e);
    }
  }
}
