package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Recent writes, on the heap, until they are folded into runs. A write only files its bytes under
 * its row. They are sorted when somebody first reads the row.
 */
final class WriteBuffer {
  // Roughly the heap that is needed besides the records' own bytes.
  private static final int BYTES_FOR_A_ROW = 190;
  private static final int BYTES_FOR_A_PART = 64;
  private static final int BYTES_FOR_AN_ENTRY = 28;
  private static final int BYTES_FOR_AN_INDEX_ENTRY = 150;

  private final ConcurrentNavigableMap<Bytes, BufferedRow> rows = new ConcurrentSkipListMap<>();

  /** Entries for the buffered cells. Those of overwritten cells stay, since readers check hits. */
  private final ConcurrentNavigableMap<Bytes, Bytes> indexEntries = new ConcurrentSkipListMap<>();

  private final AtomicLong detours = new AtomicLong();
  private volatile long bytes;

  /**
   * Adds a record, of which readers see all or nothing in each row, and says how much room it took.
   * Rows of dropped tables are skipped.
   */
  synchronized long add(Bytes payload, IntFunction<@Nullable TableSpace> tables) {
    long before = bytes;
    bytes += payload.length();
    LogRecord.forEachRow(
        payload,
        part -> {
          TableSpace table = tables.apply(Keys.spaceOf(part.runsPrefix()));
          if (table != null) {
            add(part, table);
          }
        });
    return bytes - before;
  }

  long bytes() {
    return bytes;
  }

  /** Notes work that a reader would not have had if this buffer were folded, in nanoseconds. */
  void noteDetour(long nanos) {
    detours.addAndGet(nanos);
  }

  long detourNanos() {
    return detours.get();
  }

  RowEdit editOf(StoredRow row) {
    BufferedRow buffered = rows.get(row.runsPrefix());
    return buffered == null ? RowEdit.NONE : buffered.edit(row);
  }

  /** The key prefixes of the rows in a span, in order. */
  Cursor<Bytes> rowsIn(Span span) {
    return Cursor.over(within(span, rows).keySet());
  }

  Cursor<Map.Entry<Bytes, Bytes>> indexEntriesIn(Span span) {
    return Cursor.over(within(span, indexEntries).entrySet());
  }

  /** Visits the rows in key order, but for those of dropped tables. */
  void forEachRow(IntFunction<@Nullable TableSpace> tables, BiConsumer<StoredRow, RowEdit> action) {
    rows.forEach(
        (prefix, buffered) -> {
          TableSpace table = tables.apply(Keys.spaceOf(prefix));
          if (table != null) {
            StoredRow row = new StoredRow(table, prefix);
            action.accept(row, buffered.edit(row));
          }
        });
  }

  private static <T> Map<Bytes, T> within(Span span, NavigableMap<Bytes, T> map) {
    return span.from().compareTo(span.to()) < 0 ? map.subMap(span.from(), span.to()) : Map.of();
  }

  private synchronized void add(LogRecord.RowPart part, TableSpace table) {
    BufferedRow fresh = new BufferedRow();
    BufferedRow known = rows.putIfAbsent(part.runsPrefix(), fresh);
    (known == null ? fresh : known).add(part);
    long overhead =
        BYTES_FOR_A_PART + (known == null ? BYTES_FOR_A_ROW : 0) + 3L * part.tombstones().length();
    for (int start = 0; start < part.entries().length(); ) {
      Entry entry = Entry.at(part.entries(), start);
      overhead += BYTES_FOR_AN_ENTRY;
      if (!table.indexes().isEmpty() && !entry.isDeleted()) {
        overhead += index(new StoredRow(table, part.runsPrefix()), entry.toCell(entry.value()));
      }
      start = entry.end();
    }
    bytes += overhead;
  }

  private long index(StoredRow row, Cell cell) {
    long size = 0;
    for (StoredIndex index : row.table().indexes()) {
      Bytes key = index.keyOf(row, cell);
      if (key != null) {
        indexEntries.put(key, cell.name());
        size += BYTES_FOR_AN_INDEX_ENTRY + key.length();
      }
    }
    return size;
  }

  /** The writes to one row that are not sorted yet, the latest first. */
  private record Arrival(Bytes entries, List<Tombstone> tombstones, @Nullable Arrival earlier) {}

  private final class BufferedRow {
    /** The buffer's lock guards this, so that it always ends with a whole record. */
    private @Nullable Arrival latest;

    private RowEdit sorted = RowEdit.NONE;

    void add(LogRecord.RowPart part) {
      List<Tombstone> tombstones =
          part.tombstones().isEmpty() ? List.of() : part.decodeTombstones();
      latest = new Arrival(part.entries(), tombstones, latest);
    }

    /** Sorting holds up the row's other readers, but no writer. */
    synchronized RowEdit edit(StoredRow row) {
      Deque<Arrival> arrivals = new ArrayDeque<>(2);
      synchronized (WriteBuffer.this) {
        for (Arrival arrival = latest; arrival != null; arrival = arrival.earlier) {
          arrivals.push(arrival);
        }
        latest = null;
      }
      try {
        sortIn(arrivals, row);
        return sorted;
      } catch (RuntimeException | OutOfMemoryError e) {
        synchronized (WriteBuffer.this) {
          arrivals.forEach(each -> latest = new Arrival(each.entries, each.tombstones, latest));
        }
        throw e;
      }
    }

    private void sortIn(Deque<Arrival> arrivals, StoredRow row) {
      if (arrivals.isEmpty()) {
        return;
      }
      List<Entry> entries = new ArrayList<>(arrivals.size());
      List<Tombstone> tombstones = new ArrayList<>();
      for (Arrival arrival : arrivals) {
        Entry.split(arrival.entries, entries);
        tombstones.addAll(arrival.tombstones);
      }
      // All that was sorted before is copied, which a fold would put an end to.
      noteDetour(
          sorted.entries().size() / 2
              + (tombstones.isEmpty() ? 0 : 30L * sorted.tombstones().all().size()));
      sorted = sorted.with(entries, tombstones, row);
    }
  }
}
