package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import org.rocksdb.RocksDBException;
import org.rocksdb.WriteBatch;

/** Changes to keys, gathered outside the heap, that {@link Database#write} applies as one. */
final class KeyBatch implements AutoCloseable {
  /** RocksDB's work for a deleted range is at least that for this many deleted keys. */
  private static final int DELETIONS_IN_A_SPAN = 64;

  private final WriteBatch batch;
  private long bytes;
  private long deletions;

  KeyBatch() {
    batch = new WriteBatch();
  }

  /** The reverse of {@link #encode}. */
  KeyBatch(Bytes encoded) {
    batch = new WriteBatch(encoded.toArray());
  }

  void put(Bytes key, Bytes value) {
    add(key.length() + value.length(), () -> batch.put(key.toArray(), value.toArray()));
  }

  /** Adds to the end of a value without reading it. */
  void append(Bytes key, Bytes suffix) {
    add(key.length() + suffix.length(), () -> batch.merge(key.toArray(), suffix.toArray()));
  }

  void delete(Bytes key) {
    deletions++;
    add(key.length(), () -> batch.delete(key.toArray()));
  }

  void delete(Span span) {
    deletions += DELETIONS_IN_A_SPAN;
    add(span.from().length(), () -> batch.deleteRange(span.from().toArray(), span.to().toArray()));
  }

  /** Deletes a span that has keys in RocksDB's memory. Readers cross those until a flush. */
  void delete(Span span, long keysInMemory) {
    delete(span);
    deletions += keysInMemory;
  }

  /** Roughly how much has been added. */
  long bytes() {
    return bytes;
  }

  long deletions() {
    return deletions;
  }

  /** Sets the point to which {@link #rollBack} returns. */
  void mark() {
    batch.setSavePoint();
  }

  void rollBack() {
    add(0, batch::rollbackToSavePoint);
  }

  void clear() {
    batch.clear();
    bytes = 0;
    deletions = 0;
  }

  /** The batch as RocksDB would write it to its own log. */
  Bytes encode() {
    try {
      return Bytes.wrap(batch.data());
    } catch (RocksDBException e) {
      throw Database.failure(e);
    }
  }

  WriteBatch get() {
    return batch;
  }

  @Override
  public void close() {
    batch.close();
  }

  private void add(int size, Database.Action step) {
    try {
      step.run();
      bytes += size;
    } catch (RocksDBException e) {
      throw Database.failure(e);
    }
  }
}
