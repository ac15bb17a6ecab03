package dev.heirloom.rocks;

import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;

/** A position in one snapshot of the database. Running into damage is a failure, never the end. */
final class KeyScanner implements AutoCloseable {
  private final RocksIterator iterator;
  private final Runnable release;
  private boolean closed;
  private @Nullable Bytes key;
  private @Nullable Bytes value;

  /**
   * After a move forwards: no key lies strictly between this and the current one, or the end, so
   * seeking there costs nothing.
   */
  private @Nullable Bytes gapStart;

  KeyScanner(RocksIterator iterator, Runnable release) {
    this.iterator = iterator;
    this.release = release;
  }

  /** Moves to the first key at or after {@code target}. */
  void seek(Bytes target) {
    int order = key == null ? -1 : target.compareTo(key);
    if (order > 0 || (order < 0 && (gapStart == null || target.compareTo(gapStart) <= 0))) {
      open().seek(target.toArray());
      arrive(target);
    }
  }

  /** Moves to the last key at or before {@code target}. */
  void seekBackwards(Bytes target) {
    open().seekForPrev(target.toArray());
    arrive(null);
  }

  void next() {
    Bytes left = key();
    open().next();
    arrive(left);
  }

  void previous() {
    Objects.requireNonNull(key);
    open().prev();
    arrive(null);
  }

  /** This scanner at each key from {@code first} on. Closing the cursor closes the scanner. */
  Cursor<KeyScanner> entriesFrom(Bytes first) {
    return new Cursor<>() {
      private boolean started;

      @Override
      public @Nullable KeyScanner next() {
        if (!started) {
          started = true;
          seek(first);
        } else if (isValid()) {
          KeyScanner.this.next();
        }
        return isValid() ? KeyScanner.this : null;
      }

      @Override
      public void close() {
        KeyScanner.this.close();
      }
    };
  }

  boolean isValid() {
    return key != null;
  }

  boolean isUnder(Bytes prefix) {
    return key != null && key.startsWith(prefix);
  }

  Bytes key() {
    return Objects.requireNonNull(key);
  }

  /** The same object for as long as the scanner stays where it is. */
  Bytes value() {
    if (value == null) {
      value = Bytes.wrap(open().value());
    }
    return value;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      release.run();
    }
  }

  private RocksIterator open() {
    if (closed) {
      throw new IllegalStateException("The cursor is closed");
    }
    return iterator;
  }

  private void arrive(@Nullable Bytes from) {
    gapStart = from;
    value = null;
    key = iterator.isValid() ? Bytes.wrap(iterator.key()) : null;
    if (key == null) {
      try {
        iterator.status();
      } catch (RocksDBException e) {
        gapStart = null;
        throw Database.failure(e);
      }
    }
  }
}
