package dev.heirloom.thriftapi;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.family.SuperColumns;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Writes the results of reads in Thrift's binary protocol, straight from a store's cursors. Going
 * through the generated structs gives the same bytes at four times the cost. Field ids are the
 * IDL's.
 *
 * @param ttlClock if present, a cell's TTL is the time that it has left, and not as it was written
 */
record CellWriter(ByteSink out, @Nullable Timestamps ttlClock) {
  private static final int SUCCESS = 0;

  // The fields of ColumnOrSuperColumn.
  private static final int COLUMN = 1;
  private static final int SUPER_COLUMN = 2;
  private static final int COUNTER_COLUMN = 3;
  private static final int COUNTER_SUPER_COLUMN = 4;

  private static final int FIELD_HEADER_BYTES = 3;
  private static final int STOP_BYTES = 1;

  /** Writes a result of one {@code ColumnOrSuperColumn}, and says whether there was one. */
  boolean oneColumn(Cursor<Cell> cells, SliceQuery query) {
    field(TType.STRUCT, SUCCESS);
    int written = children(cells, query, 1);
    stop();
    return written == 1;
  }

  /** Writes a result of {@code list<ColumnOrSuperColumn>}. */
  void columns(Cursor<Cell> cells, SliceQuery query) {
    field(TType.LIST, SUCCESS);
    list(cells, query, query.count());
    stop();
  }

  /** Writes a result of {@code map<binary, list<ColumnOrSuperColumn>>}. */
  void columnsByKey(Cursor<Row> rows, SliceQuery query) {
    field(TType.MAP, SUCCESS).putByte(TType.STRING);
    int sizeAt = beginItems(TType.LIST);
    int size = 0;
    for (Row row = rows.next(); row != null; row = rows.next()) {
      binary(row.key());
      list(row.cells(), query, query.count());
      size++;
    }
    out.setInt(sizeAt, size);
    stop();
  }

  /** Starts a result of {@code list<KeySlice>}. */
  KeySlices keySlices() {
    field(TType.LIST, SUCCESS);
    return new KeySlices(beginItems(TType.STRUCT));
  }

  /** A list of rows that is being written. */
  final class KeySlices {
    private final int sizeAt;
    private int size;

    private KeySlices(int sizeAt) {
      this.sizeAt = sizeAt;
    }

    /** Adds a row with up to {@code count} columns or super columns, and says how many it had. */
    int add(Row row, SliceQuery query, int count) {
      field(TType.STRING, 1);
      binary(row.key());
      field(TType.LIST, 2);
      int written = list(row.cells(), query, count);
      stop();
      size++;
      return written;
    }

    void finish() {
      out.setInt(sizeAt, size);
      stop();
    }
  }

  private int list(Cursor<Cell> cells, SliceQuery query, int count) {
    int sizeAt = beginItems(TType.STRUCT);
    int size = children(cells, query, count);
    out.setInt(sizeAt, size);
    return size;
  }

  private int children(Cursor<Cell> cells, SliceQuery query, int count) {
    ColumnScope parent = query.parent();
    boolean counters = parent.table().isCounter();
    if (parent.holdsSuperColumns()) {
      boolean reversed = query.selection().reversed();
      return superColumns(new SuperColumns(cells, parent.nameType()), counters, reversed, count);
    }
    Cursor<Cell> columns =
        parent.superColumn() == null ? cells : cells.map(SuperColumns::subcolumn);
    return columns.feed(cell -> child(cell, counters), count);
  }

  /** Most of what a server sends goes through here, so it asks the sink for room only once. */
  private void child(Cell cell, boolean counter) {
    int at = out.reserve(FIELD_HEADER_BYTES + sizeOfColumn(cell, counter) + STOP_BYTES);
    at = setField(at, TType.STRUCT, counter ? COUNTER_COLUMN : COLUMN);
    out.setByte(setColumn(at, cell, counter), TType.STOP);
  }

  private int superColumns(SuperColumns source, boolean counters, boolean reversed, int count) {
    for (int written = 0; written < count; written++) {
      Bytes name = source.nextName();
      if (name == null) {
        return written;
      }
      field(TType.STRUCT, counters ? COUNTER_SUPER_COLUMN : SUPER_COLUMN);
      field(TType.STRING, 1);
      binary(name);
      field(TType.LIST, 2);
      subcolumns(source, counters, reversed);
      stop();
      stop();
    }
    return count;
  }

  /**
   * Subcolumns ascend even when their super columns are read backwards. Mirroring each and then all
   * of them puts them in that order without holding them anywhere else.
   */
  private void subcolumns(SuperColumns source, boolean counters, boolean descending) {
    int sizeAt = beginItems(TType.STRUCT);
    int first = out.size();
    int size = 0;
    for (Cell cell = source.nextCell(); cell != null; cell = source.nextCell()) {
      Cell column = SuperColumns.subcolumn(cell);
      int start = out.reserve(sizeOfColumn(column, counters));
      setColumn(start, column, counters);
      if (descending) {
        mirrorFrom(start);
      }
      size++;
    }
    if (descending) {
      mirrorFrom(first);
    }
    out.setInt(sizeAt, size);
  }

  private static int sizeOfColumn(Cell cell, boolean counter) {
    int name = FIELD_HEADER_BYTES + Integer.BYTES + cell.name().length();
    int value = counter ? 0 : FIELD_HEADER_BYTES + Integer.BYTES + cell.value().length();
    int timestampOrTotal = FIELD_HEADER_BYTES + Long.BYTES;
    int ttl = !counter && cell.ttl() > 0 ? FIELD_HEADER_BYTES + Integer.BYTES : 0;
    return name + value + timestampOrTotal + ttl + STOP_BYTES;
  }

  /** Fills reserved room with a {@code Column} or a {@code CounterColumn}, and returns its end. */
  private int setColumn(int start, Cell cell, boolean counter) {
    int at = setBinary(setField(start, TType.STRING, 1), cell.name());
    if (counter) {
      at = out.set(setField(at, TType.I64, 2), cell.value());
    } else {
      at = setBinary(setField(at, TType.STRING, 2), cell.value());
      at = out.setLong(setField(at, TType.I64, 3), cell.timestamp());
      if (cell.ttl() > 0) {
        at = out.setInt(setField(at, TType.I32, 4), ttlOf(cell));
      }
    }
    return out.setByte(at, TType.STOP);
  }

  private int ttlOf(Cell cell) {
    return ttlClock == null
        ? cell.ttl()
        : (int) Math.max(1, cell.expiresAt() - ttlClock.epochSecond());
  }

  /** This also zeroes the byte after the header, which the field's value then takes. */
  private int setField(int at, byte type, int id) {
    out.setInt(at, type << 24 | id << 8);
    return at + FIELD_HEADER_BYTES;
  }

  private int setBinary(int at, Bytes bytes) {
    return out.set(out.setInt(at, bytes.length()), bytes);
  }

  private void mirrorFrom(int position) {
    byte[] bytes = out.array();
    for (int low = position, high = out.size() - 1; low < high; low++, high--) {
      byte swapped = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = swapped;
    }
  }

  /** Returns where the number of items goes, once it is known. */
  private int beginItems(byte itemType) {
    return out.putByte(itemType).putInt(0).size() - Integer.BYTES;
  }

  private ByteSink field(byte type, int id) {
    return out.putByte(type).putShort(id);
  }

  private void binary(Bytes bytes) {
    out.putInt(bytes.length()).put(bytes);
  }

  private void stop() {
    out.putByte(TType.STOP);
  }
}
