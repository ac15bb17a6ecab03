package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * What the rows of a 3.x file leave out: the bases of their times, and their columns. Types stay
 * text, since a dropped column of a type that Heirloom lacks must still be skipped.
 */
record RowHeader(
    long baseTimestamp,
    int baseSecond,
    int baseTtl,
    List<StoredType> clustering,
    List<HeaderColumn> statics,
    List<HeaderColumn> regulars) {
  /** 22 September 2015, from which the bases count. */
  private static final int EPOCH_SECOND = 1_442_880_000;

  private static final int MOST_COLUMNS = 1 << 20;

  record HeaderColumn(Bytes name, StoredType type) {}

  /**
   * How the values of a type are stored.
   *
   * @param width the length of each, or {@link #VARIABLE}
   */
  record StoredType(int width, boolean isCollection, boolean isUserType, boolean isCounter) {
    static final int VARIABLE = -1;

    static StoredType named(String spelling) {
      String type = spelling.replace(DataType.PACKAGE, "").replace("ReversedType(", "");
      String outermost = type.split("[()]", 2)[0];
      int width =
          switch (outermost) {
            case "EmptyType" -> 0;
            case "BooleanType" -> 1;
            case "Int32Type", "FloatType" -> 4;
            case "LongType", "DoubleType", "DateType", "TimestampType" -> 8;
            case "UUIDType", "TimeUUIDType", "LexicalUUIDType" -> 16;
            default -> VARIABLE;
          };
      // A super family's counters are the values of a map.
      return new StoredType(
          width,
          Set.of("ListType", "SetType", "MapType").contains(outermost),
          outermost.equals("UserType"),
          type.equals("CounterColumnType") || type.endsWith(",CounterColumnType)"));
    }

    Bytes readValue(Input in) throws IOException {
      return width == VARIABLE ? in.vintBytes() : in.bytes(width);
    }
  }

  static RowHeader read(Input in) throws IOException {
    long baseTimestamp = in.vint() + EPOCH_SECOND * 1_000_000L;
    int baseSecond = (int) in.vint() + EPOCH_SECOND;
    int baseTtl = (int) in.vint();
    // The type of the keys.
    in.vintBytes();
    List<StoredType> clustering = new ArrayList<>();
    for (int count = readCount(in); count > 0; count--) {
      clustering.add(StoredType.named(in.vintBytes().toUtf8()));
    }
    return new RowHeader(
        baseTimestamp, baseSecond, baseTtl, clustering, readColumns(in), readColumns(in));
  }

  private static List<HeaderColumn> readColumns(Input in) throws IOException {
    List<HeaderColumn> columns = new ArrayList<>();
    for (int count = readCount(in); count > 0; count--) {
      columns.add(new HeaderColumn(in.vintBytes(), StoredType.named(in.vintBytes().toUtf8())));
    }
    return columns;
  }

  private static int readCount(Input in) throws IOException {
    int count = in.count(in.vint(), 1);
    if (count > MOST_COLUMNS) {
      throw damaged("its Statistics.db lists " + count + " columns");
    }
    return count;
  }
}
