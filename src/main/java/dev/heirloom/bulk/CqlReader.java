package dev.heirloom.bulk;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows with CQL, and gives them as cells. CQL never shows a row's marker, and only Cassandra
 * 5 shows the times of collections. Every row gets a marker, and what has no times of its own takes
 * them from the rest of its row.
 */
final class CqlReader implements TableReader {
  private final CqlSession session;
  private final RemoteTable table;
  private final PageSize size;
  private final boolean readsValues;
  private final boolean showsTimesOfParts;
  private final List<TableColumn> columns;
  private final List<String> selectors = new ArrayList<>();
  private final int partitionColumns;
  private final int keyColumns;
  private final Timestamps clock = new Timestamps(InstantSource.system());

  /** Without values, it gives only the cells whose times CQL shows, and leaves them empty. */
  CqlReader(CqlSession session, RemoteTable table, PageSize size, boolean readsValues) {
    this.session = session;
    this.table = table;
    this.size = size;
    this.readsValues = readsValues;
    columns =
        table.valueColumns().stream().filter(each -> readsValues || each.showsTimes()).toList();
    partitionColumns = table.definition().columns(Role.PARTITION_KEY).size();
    keyColumns = table.definition().primaryKey().size();
    List<String> timesOfParts =
        columns.stream().filter(CqlReader::hasParts).map(CqlReader::timesOfParts).toList();
    String trial =
        "SELECT %s FROM %s".formatted(String.join(", ", timesOfParts), table.definition().quoted());
    showsTimesOfParts = !timesOfParts.isEmpty() && Retries.call(() -> session.accepts(trial));
    for (TableColumn column : columns) {
      if (readsValues) {
        selectors.add(column.quoted());
      }
      if (column.showsTimes()) {
        selectors.add("writetime(" + column.quoted() + ")");
        selectors.add("ttl(" + column.quoted() + ")");
      } else if (showsTimesOfParts) {
        selectors.add(timesOfParts(column));
      }
    }
  }

  private static boolean hasParts(TableColumn column) {
    return !column.showsTimes() && column.type() != ScalarType.COUNTER;
  }

  /** A list of TTLs holds nulls, which Thrift can carry only inside a tuple. */
  private static String timesOfParts(TableColumn column) {
    return "(writetime(%s), ttl(%1$s))".formatted(column.quoted());
  }

  @Override
  public Cursor<LiveCell> scan(RingShare share) {
    return cells(cursor().scan(share, null));
  }

  Cursor<LiveCell> scanFrom(RingShare share, Bytes firstKey) {
    return cells(cursor().scan(share, table.keyParts(firstKey)));
  }

  @Override
  public Cursor<LiveCell> row(Bytes key) {
    return cells(cursor().partition(table.keyParts(key)));
  }

  private RowCursor cursor() {
    return new RowCursor(session, table, selectors, size);
  }

  /** Each row repeats its partition's static values, which are given only with the first. */
  private Cursor<LiveCell> cells(Cursor<RowCursor.CqlRowRead> rows) {
    AtomicReference<Bytes> partition = new AtomicReference<>(Bytes.EMPTY);
    return rows.flatMap(
        read -> {
          Row row = new Row(read);
          List<LiveCell> cells = new ArrayList<>();
          if (!row.key.equals(partition.getAndSet(row.key))) {
            cells.addAll(row.cells(Role.STATIC));
          }
          if (!row.clustering.isEmpty() || keyColumns == partitionColumns) {
            cells.addAll(row.cells(Role.REGULAR));
          }
          cells.sort(Comparator.comparing(LiveCell::address, table.order(null)));
          return Cursor.over(cells);
        });
  }

  /** The static or the regular cells of a row. */
  private static final class Cells {
    final List<LiveCell> timed = new ArrayList<>();
    final List<ValuePart> untimed = new ArrayList<>();
  }

  private final class Row {
    private final Bytes key;
    private final List<Bytes> clustering;
    private final long readAt;
    private final Cells statics = new Cells();
    private final Cells regulars = new Cells();

    Row(RowCursor.CqlRowRead read) {
      List<Bytes> primaryKey = RowCursor.keyOf(read.values(), keyColumns);
      key = table.key(primaryKey.subList(0, partitionColumns));
      clustering = primaryKey.subList(partitionColumns, primaryKey.size());
      readAt = read.second();
      Iterator<@Nullable Bytes> selected = read.values().listIterator(keyColumns);
      for (TableColumn column : columns) {
        Cells cells = column.role() == Role.STATIC ? statics : regulars;
        Bytes value = readsValues ? selected.next() : Bytes.EMPTY;
        List<ValuePart> parts =
            value == null ? List.of() : ValuePart.split(table, key, clustering, column, value);
        if (column.showsTimes()) {
          addTimed(
              parts,
              Collections.singletonList(selected.next()),
              Collections.singletonList(selected.next()),
              cells);
        } else if (showsTimesOfParts) {
          List<@Nullable Bytes> times = items(requireNonNull(selected.next()), 2);
          addTimed(parts, perPart(column, times.get(0)), perPart(column, times.get(1)), cells);
        } else if (table.cells().isCounter()) {
          parts.forEach(
              part -> cells.timed.add(new LiveCell(part.address(), part.value(), 0, Expiry.NEVER)));
        } else {
          cells.untimed.addAll(parts);
        }
      }
    }

    List<LiveCell> cells(Role role) {
      Cells read = role == Role.STATIC ? statics : regulars;
      List<LiveCell> cells = new ArrayList<>(read.timed);
      if (!readsValues || table.cells().isCounter()) {
        return cells;
      }
      // An INSERT writes the marker, and usually the collections, before any other cell changes.
      long timestamp = cells.stream().mapToLong(LiveCell::timestamp).min().orElseGet(clock::next);
      Expiry latest =
          cells.stream()
              .map(LiveCell::expiry)
              .max(Comparator.comparingLong(Expiry::second))
              .orElse(Expiry.afterWrite(table.defaultTtl()).unsure());
      if (role == Role.REGULAR) {
        cells.add(
            new LiveCell(
                table.address(key, new RemoteTable.Position(clustering, null, null)),
                Bytes.EMPTY,
                timestamp,
                latest,
                false));
      }
      // A value may outlive the rest of its row, so the user must say whether it expires too.
      read.untimed.forEach(
          part ->
              cells.add(
                  new LiveCell(part.address(), part.value(), timestamp, latest.unsure(), false)));
      return cells;
    }

    private void addTimed(
        List<ValuePart> parts,
        List<@Nullable Bytes> timestamps,
        List<@Nullable Bytes> ttls,
        Cells cells) {
      for (ValuePart part : parts) {
        Bytes timestamp = timestamps.get(part.index());
        Bytes ttl = part.index() < ttls.size() ? ttls.get(part.index()) : null;
        if (timestamp != null) {
          Expiry expiry = ttl == null ? Expiry.NEVER : Expiry.at(readAt + ttl.getInt(0));
          cells.timed.add(new LiveCell(part.address(), part.value(), timestamp.getLong(0), expiry));
        }
      }
    }
  }

  /** The timestamps or TTLs of a column's cells. A frozen collection has one, and no list. */
  private static List<@Nullable Bytes> perPart(TableColumn column, @Nullable Bytes times) {
    return times == null || column.elements() == null
        ? Collections.singletonList(times)
        : items(times.slice(Integer.BYTES, times.length()), times.getInt(0));
  }

  /** After its count, a list has the bytes of a tuple, which may hold nulls. */
  private static List<@Nullable Bytes> items(Bytes tuple, int count) {
    return new TupleType(Collections.nCopies(count, ScalarType.BYTES)).decode(tuple);
  }
}
