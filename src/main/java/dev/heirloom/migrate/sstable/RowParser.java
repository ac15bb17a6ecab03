package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.migrate.sstable.RowHeader.HeaderColumn;
import dev.heirloom.migrate.sstable.RowNames.Clustering;
import dev.heirloom.migrate.sstable.RowNames.RangeEnd;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses a Data.db of 3.x, whose partitions hold rows of columns, back into cells. */
final class RowParser {
  // The flags that start a row or a range's marker.
  private static final int END_OF_PARTITION = 0x01;
  private static final int IS_MARKER = 0x02;
  private static final int HAS_TIMESTAMP = 0x04;
  private static final int HAS_TTL = 0x08;
  private static final int HAS_DELETION = 0x10;
  private static final int HAS_ALL_COLUMNS = 0x20;
  private static final int HAS_COLLECTION_DELETIONS = 0x40;
  private static final int HAS_MORE_FLAGS = 0x80;
  private static final int IS_STATIC = 0x01;

  // The flags that start a cell.
  private static final int IS_DELETED = 0x01;
  private static final int IS_EXPIRING = 0x02;
  private static final int IS_EMPTY = 0x04;
  private static final int USES_ROW_TIMESTAMP = 0x08;
  private static final int USES_ROW_TTL = 0x10;

  // The kinds of marker. A boundary closes one range and opens the next.
  private static final int CLOSE_BEFORE = 0;
  private static final int OPEN_BEFORE = 1;
  private static final int BOUNDARY_BEFORE = 2;
  private static final int BOUNDARY_AFTER = 5;
  private static final int CLOSE_AFTER = 6;
  private static final int OPEN_AFTER = 7;

  private static final int VALUES_PER_BITMAP = 32;

  /** The times of a row, which its cells may share. */
  private record Times(long timestamp, int ttl, int second) {
    Atom value(Bytes name, Bytes value) {
      return new Atom.Value(new Cell(name, value, timestamp, ttl, ttl == 0 ? Cell.NEVER : second));
    }
  }

  private record OpenRange(RangeEnd first, DeletionTime deletion) {}

  private final Input in;
  private final RowHeader header;
  private final CellShape shape;
  private final RowNames names;
  private final Atom.Sink sink;
  private @Nullable OpenRange openRange;

  RowParser(Input in, RowHeader header, CellShape shape, Atom.Sink sink) {
    this.in = in;
    this.header = header;
    this.shape = shape;
    this.names = new RowNames(shape, header.clustering().size());
    this.sink = sink;
  }

  /** Parses what follows a partition's key. */
  void parsePartition() throws IOException {
    DeletionTime.read(in).applyTo(Slice.ALL, sink);
    for (int flags = in.unsignedByte(); flags != END_OF_PARTITION; flags = in.unsignedByte()) {
      if (has(flags, IS_MARKER)) {
        parseMarker();
      } else {
        parseRow(flags);
      }
    }
    if (openRange != null) {
      throw damaged("a deleted range has no end before byte " + in.position());
    }
  }

  private void parseRow(int flags) throws IOException {
    boolean isStatic = has(flags, HAS_MORE_FLAGS) && has(in.unsignedByte(), IS_STATIC);
    Clustering row =
        isStatic ? names.staticRow() : new Clustering(clustering(names.width()), false);
    long end = endOfBody();
    long timestamp = has(flags, HAS_TIMESTAMP) ? timestamp() : Long.MIN_VALUE;
    Times times =
        has(flags, HAS_TTL) ? new Times(timestamp, ttl(), second()) : new Times(timestamp, 0, 0);
    if (has(flags, HAS_TIMESTAMP) && shape.layout() == Layout.CQL) {
      sink.add(times.value(names.cell(row, Bytes.EMPTY, null), Bytes.EMPTY));
    }
    if (has(flags, HAS_DELETION)) {
      deleteRow(row, deletion());
    }
    List<HeaderColumn> listed = isStatic ? header.statics() : header.regulars();
    for (HeaderColumn column : has(flags, HAS_ALL_COLUMNS) ? listed : subset(listed)) {
      if (!isUnfrozen(column)) {
        sink.add(cell(row, column, times));
        continue;
      }
      if (has(flags, HAS_COLLECTION_DELETIONS)) {
        deletion().applyTo(names.collection(row, column.name()), sink);
      }
      for (int cells = in.count(in.vint(), 1); cells > 0; cells--) {
        sink.add(cell(row, column, times));
      }
    }
    in.expectPosition(end);
  }

  /**
   * 3.0 spells a frozen user type as later releases spell one that is not, so the table decides.
   */
  private boolean isUnfrozen(HeaderColumn column) {
    return column.type().isCollection()
        || (column.type().isUserType() && shape.unfrozenColumns().contains(column.name()));
  }

  private void deleteRow(Clustering row, DeletionTime deletion) throws IOException {
    if (shape.layout() == Layout.DENSE || shape.layout() == Layout.STATIC) {
      Bytes name = names.cell(row, Bytes.EMPTY, null);
      sink.add(Atom.Deletion.ofCell(name, deletion.timestamp(), deletion.second()));
    } else {
      deletion.applyTo(names.row(row), sink);
    }
  }

  private Atom cell(Clustering row, HeaderColumn column, Times ofRow) throws IOException {
    int flags = in.unsignedByte();
    long timestamp = has(flags, USES_ROW_TIMESTAMP) ? ofRow.timestamp : timestamp();
    int second = ofRow.second;
    int ttl = ofRow.ttl;
    if (!has(flags, USES_ROW_TTL)) {
      second = has(flags, IS_DELETED | IS_EXPIRING) ? second() : 0;
      ttl = has(flags, IS_EXPIRING) ? ttl() : 0;
    }
    Bytes name = names.cell(row, column.name(), isUnfrozen(column) ? in.vintBytes() : null);
    Bytes value = has(flags, IS_EMPTY) ? Bytes.EMPTY : column.type().readValue(in);
    if (has(flags, IS_DELETED)) {
      return Atom.Deletion.ofCell(name, timestamp, second);
    }
    return column.type().isCounter()
        ? new Atom.Counter(name, value, timestamp, Long.MIN_VALUE)
        : new Times(timestamp, ttl, second).value(name, value);
  }

  /** The listed columns that a row has. */
  private List<HeaderColumn> subset(List<HeaderColumn> listed) throws IOException {
    long first = in.vint();
    BitSet absent;
    if (listed.size() < Long.SIZE) {
      absent = BitSet.valueOf(new long[] {first});
    } else {
      // A long list gives the indexes of the present or of the absent, whichever are fewer.
      int present = listed.size() - below(listed.size() + 1, first);
      boolean namesPresent = present < listed.size() / 2;
      absent = new BitSet();
      absent.set(0, listed.size(), namesPresent);
      for (int i = namesPresent ? present : listed.size() - present; i > 0; i--) {
        absent.set(below(listed.size(), in.vint()), !namesPresent);
      }
    }
    List<HeaderColumn> columns = new ArrayList<>();
    for (int i = absent.nextClearBit(0); i < listed.size(); i = absent.nextClearBit(i + 1)) {
      columns.add(listed.get(i));
    }
    return columns;
  }

  private void parseMarker() throws IOException {
    int kind = in.unsignedByte();
    int count = below(names.width() + 1, in.unsignedShort());
    List<Bytes> values = clustering(count);
    long end = endOfBody();
    boolean isName = values.size() < count;
    boolean after = kind >= BOUNDARY_AFTER;
    switch (kind) {
      case OPEN_BEFORE, OPEN_AFTER -> open(new RangeEnd(values, isName, !after));
      case CLOSE_BEFORE, CLOSE_AFTER -> close(new RangeEnd(values, isName, after));
      case BOUNDARY_BEFORE, BOUNDARY_AFTER -> {
        close(new RangeEnd(values, isName, after));
        open(new RangeEnd(values, isName, !after));
      }
      default -> throw damaged("a marker of unknown kind " + kind + " before byte " + end);
    }
    in.expectPosition(end);
  }

  private void open(RangeEnd first) throws IOException {
    if (openRange != null) {
      throw damaged("a deleted range opens within another before byte " + in.position());
    }
    openRange = new OpenRange(first, deletion());
  }

  private void close(RangeEnd last) throws IOException {
    DeletionTime deletion = deletion();
    if (openRange == null || openRange.deletion.timestamp() != deletion.timestamp()) {
      throw damaged("a deleted range has no start before byte " + in.position());
    }
    sink.add(
        new Atom.Deletion(
            names.range(openRange.first, last, deletion.timestamp()), deletion.second(), false));
    openRange = null;
  }

  /** Null values are left out: they are the parts that a short Thrift name lacks. */
  private List<Bytes> clustering(int count) throws IOException {
    List<Bytes> values = new ArrayList<>(count);
    long bitmap = 0;
    for (int i = 0; i < count; i++, bitmap >>>= 2) {
      bitmap = i % VALUES_PER_BITMAP == 0 ? in.vint() : bitmap;
      boolean isEmpty = (bitmap & 1) != 0;
      boolean isNull = (bitmap & 2) != 0;
      if (!isNull) {
        values.add(isEmpty ? Bytes.EMPTY : header.clustering().get(i).readValue(in));
      }
    }
    return values;
  }

  /** Reads a row's size, and that of the row before, which counts as part of it. */
  private long endOfBody() throws IOException {
    long end = in.vint() + in.position();
    in.vint();
    return end;
  }

  private DeletionTime deletion() throws IOException {
    return new DeletionTime(timestamp(), second());
  }

  // These three sums must wrap, since a base can be greater than the times that count from it.

  private long timestamp() throws IOException {
    return header.baseTimestamp() + in.vint();
  }

  private int second() throws IOException {
    return header.baseSecond() + (int) in.vint();
  }

  private int ttl() throws IOException {
    return header.baseTtl() + (int) in.vint();
  }

  private int below(int limit, long claimed) throws IOException {
    if (claimed < 0 || claimed >= limit) {
      throw damaged("a row has more columns than its header, before byte " + in.position());
    }
    return (int) claimed;
  }

  private static boolean has(int flags, int anyOf) {
    return (flags & anyOf) != 0;
  }
}
