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
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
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

  private final Map<Bytes, BufferedRow> rows = new ConcurrentHashMap<>();

  /** The same rows in order of arrival. This buffer's lock guards the list. */
  private final List<BufferedRow> arrived = new ArrayList<>();

  /** The prefixes of the first {@link #scanned} of them. Only scans pay for keeping this. */
  private final NavigableSet<Bytes> scannedPrefixes = new TreeSet<>();

  private int scanned;

  /** Entries for the buffered cells. Those of overwritten cells stay, since readers check hits. */
  private final ConcurrentNavigableMap<Bytes, Bytes> indexEntries = new ConcurrentSkipListMap<>();

  private final AtomicLong detours = new AtomicLong();
  private final long number;
  private volatile long bytes;

  /** Each buffer's {@code number} is one more than that of the buffer before it. */
  WriteBuffer(long number) {
    this.number = number;
  }

  long number() {
    return number;
  }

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
    if (nanos > 0) {
      detours.addAndGet(nanos);
    }
  }

  long detourNanos() {
    return detours.get();
  }

  RowEdit editOf(StoredRow row) {
    BufferedRow buffered = rows.isEmpty() ? null : rows.get(row.runsPrefix());
    return buffered == null ? RowEdit.NONE : buffered.edit(row);
  }

  /** The first row's key prefix that is not before {@code key}. */
  @Nullable Bytes firstRowFrom(Bytes key) {
    synchronized (scannedPrefixes) {
      List<SortKey> added = sortedFrom(scanned);
      added.forEach(each -> scannedPrefixes.add(each.row.prefix));
      scanned += added.size();
      return scannedPrefixes.ceiling(key);
    }
  }

  Cursor<Map.Entry<Bytes, Bytes>> indexEntriesIn(Span span) {
    return Cursor.over(
        span.isEmpty() ? Set.of() : indexEntries.subMap(span.from(), span.to()).entrySet());
  }

  /** Visits the rows in key order, but for those of dropped tables. */
  void forEachRow(IntFunction<@Nullable TableSpace> tables, BiConsumer<StoredRow, RowEdit> action) {
    for (SortKey key : sortedFrom(0)) {
      TableSpace table = tables.apply(Keys.spaceOf(key.row.prefix));
      if (table != null) {
        StoredRow row = new StoredRow(table, key.row.prefix);
        action.accept(row, key.row.lastEdit(row));
      }
    }
  }

  /** All rows but the {@code skipped} that arrived first, in key order. */
  private List<SortKey> sortedFrom(int skipped) {
    List<BufferedRow> chosen;
    synchronized (this) {
      chosen = new ArrayList<>(arrived.subList(skipped, arrived.size()));
    }
    return chosen.stream().map(SortKey::of).sorted().toList();
  }

  private synchronized void add(LogRecord.RowPart part, TableSpace table) {
    long overhead = BYTES_FOR_A_PART + 3L * part.tombstones().length();
    BufferedRow row = rows.get(part.runsPrefix());
    if (row == null) {
      row = new BufferedRow(part.runsPrefix());
      rows.put(part.runsPrefix(), row);
      arrived.add(row);
      overhead += BYTES_FOR_A_ROW;
    }
    row.add(part);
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
        // A copy, so that a slow reader of these entries does not keep whole records alive.
        indexEntries.put(key, cell.name().copy());
        size += BYTES_FOR_AN_INDEX_ENTRY + key.length() + cell.name().length();
      }
    }
    return size;
  }

  /** A row with the first bytes of its prefix, which spare a sort most visits to the records. */
  private record SortKey(long high, long low, BufferedRow row) implements Comparable<SortKey> {
    static SortKey of(BufferedRow row) {
      Bytes start =
          row.prefix.length() < 2 * Long.BYTES
              ? Keys.join(row.prefix, Bytes.ofLong(0))
              : row.prefix;
      return new SortKey(start.getLong(0), start.getLong(Long.BYTES), row);
    }

    @Override
    public int compareTo(SortKey other) {
      int order = Long.compareUnsigned(high, other.high);
      order = order != 0 ? order : Long.compareUnsigned(low, other.low);
      return order != 0 ? order : row.prefix.compareTo(other.row.prefix);
    }
  }

  /** The writes to one row, the latest first. */
  private record Arrival(Bytes entries, List<Tombstone> tombstones, @Nullable Arrival earlier) {}

  @SuppressWarnings("ReferenceEquality")
  private final class BufferedRow {
    private final Bytes prefix;

    /** The buffer's lock guards this, so that it always ends with a whole record. */
    private @Nullable Arrival latest;

    private RowEdit sorted = RowEdit.NONE;
    private @Nullable Arrival sortedUpTo;

    BufferedRow(Bytes prefix) {
      this.prefix = prefix;
    }

    void add(LogRecord.RowPart part) {
      List<Tombstone> tombstones =
          part.tombstones().isEmpty() ? List.of() : part.decodeTombstones();
      latest = new Arrival(part.entries(), tombstones, latest);
    }

    /** Sorting holds up the row's other readers, but no writer. */
    synchronized RowEdit edit(StoredRow row) {
      Arrival newest;
      synchronized (WriteBuffer.this) {
        newest = latest;
      }
      if (newest != sortedUpTo) {
        sorted = withArrivalsUpTo(newest, row);
        sortedUpTo = newest;
      }
      return sorted;
    }

    /**
     * For a buffer that takes no more writes. Keeping the result would only burden the collector.
     */
    synchronized RowEdit lastEdit(StoredRow row) {
      return latest == sortedUpTo ? sorted : withArrivalsUpTo(latest, row);
    }

    private RowEdit withArrivalsUpTo(@Nullable Arrival newest, StoredRow row) {
      Deque<Arrival> unsorted = new ArrayDeque<>(2);
      for (Arrival each = newest; each != null && each != sortedUpTo; each = each.earlier) {
        unsorted.push(each);
      }
      List<Entry> entries = new ArrayList<>(unsorted.size());
      List<Tombstone> tombstones = new ArrayList<>();
      for (Arrival arrival : unsorted) {
        Entry.split(arrival.entries, entries);
        if (!arrival.tombstones.isEmpty()) {
          tombstones.addAll(arrival.tombstones);
        }
      }
      // All that was sorted before is copied, which a fold would put an end to.
      noteDetour(
          sorted.entries().size() / 2
              + (tombstones.isEmpty() ? 0 : 30L * sorted.tombstones().all().size()));
      return sorted.with(entries, tombstones, row);
    }
  }
}
