package dev.heirloom.csv;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.model.Cell;
import dev.heirloom.syntax.ByteOrderMark;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Turns records into cells, and checks whatever a server would refuse. */
abstract class CellMaker {
  /** Leaves room for the rest of a batch in a frame of 15 MiB. */
  private static final int LONGEST_VALUE = 14 << 20;

  /** A record that cannot be turned into cells. The records around it may still be good. */
  static final class BadRecord extends Exception {
    private static final long serialVersionUID = 1;

    BadRecord(String message) {
      super(message, null, false, false);
    }
  }

  final RemoteTable table;
  final Shape shape;
  final FieldParser plain;

  /** Whether the file has an export's header, and so its spelling of values. */
  final boolean isExport;

  private final CsvSource source;
  private final ExportText exported;

  CellMaker(RemoteTable table, CsvSource source, Shape shape) throws CsvException {
    this.table = table;
    this.source = source;
    this.shape = shape;
    plain = new FieldParser(source.format());
    exported = new ExportText(plain);
    isExport =
        source.format().dialect == null
            && (shape.isHeader(ExportText.header(table, false)) || hasTimes());
  }

  /** The cells of a record. They get this timestamp and expiry unless the record has its own. */
  abstract List<LiveCell> cells(CsvLine line, long timestamp, Expiry expiry) throws BadRecord;

  /** Whether the cells get the times that the file gives them. */
  abstract boolean restoresTimes();

  /** Whether the file is an export with timestamps and expiry. */
  final boolean hasTimes() {
    return !table.cells().isCounter() && shape.isHeader(ExportText.header(table, true));
  }

  /** Checks what concerns the record as a whole. {@code unnamed} fields must be empty. */
  final void checkWhole(CsvLine line, List<Integer> unnamed) throws BadRecord {
    for (int i = 0; i < line.width(); i++) {
      String field = line.fields().get(i);
      if (RecordReader.isUndecodable(field)) {
        throw bad(line, i, RecordReader.encodingAdvice(source.encoding()));
      }
      if (source.format().dialect == null && !line.isQuoted(i) && field.contains("\\\"")) {
        throw bad(
            line,
            i,
            "it holds \\\"; "
                + RecordReader.DIALECT_ADVICE
                + ", or --dialect plain if the backslash is meant");
      }
    }
    if (line.width() != shape.width()) {
      String counts = "fields: %d, and the table has %d".formatted(line.width(), shape.width());
      throw line.width() < shape.width()
          ? bad(line, line.width(), "it is missing; too few " + counts)
          : bad(
              line,
              shape.width(),
              "too many " + counts + "; text with a separator in it needs quotes");
    }
    if (!isExport) {
      checkNotJoined(line);
    }
    for (int index : unnamed) {
      if (!line.fields().get(index).isEmpty()) {
        throw bad(line, index, "it has no heading to name its column; choose with --columns");
      }
    }
  }

  /** Files that were joined end to end have the second one's start among their records. */
  private void checkNotJoined(CsvLine line) throws BadRecord {
    if (shape.isHeader(line.fields())) {
      throw bad(line, 0, "the line repeats the header");
    }
    if (line.fields().get(0).indexOf(ByteOrderMark.CHARACTER) == 0) {
      throw bad(line, 0, "it starts with a byte-order mark; were two files joined?");
    }
  }

  final Bytes parse(DataType type, String text) {
    return isExport ? exported.parse(type, text) : plain.parse(type, text);
  }

  final Bytes field(CsvLine line, int index, DataType type) throws BadRecord {
    try {
      return parse(type, line.fields().get(index));
    } catch (InvalidValueException e) {
      throw bad(line, index, String.valueOf(e.getMessage()));
    }
  }

  final Bytes checkName(CsvLine line, int index, Bytes name, String role) throws BadRecord {
    if (name.isEmpty() || name.length() > Cell.LONGEST_NAME) {
      throw bad(
          line,
          index,
          "a %s needs 1 to %,d bytes, and this has %,d"
              .formatted(role, Cell.LONGEST_NAME, name.length()));
    }
    return name;
  }

  final Bytes checkValue(CsvLine line, int index, Bytes value) throws BadRecord {
    if (value.length() > LONGEST_VALUE) {
      throw bad(line, index, "a value may have %,d bytes at most".formatted(LONGEST_VALUE));
    }
    if (table.cells().isCounter() && value.isEmpty()) {
      throw bad(line, index, "it is empty, and a counter needs an amount");
    }
    return value;
  }

  /** A cell with the timestamp in a field, and the expiry in the next. */
  final LiveCell timed(Address address, Bytes value, CsvLine line, int index) throws BadRecord {
    Bytes timestamp = field(line, index, ScalarType.LONG);
    Bytes expires = field(line, index + 1, ScalarType.TIMESTAMP);
    if (timestamp.isEmpty()) {
      throw bad(line, index, "it is empty, and the cell needs a timestamp");
    }
    if (expires.isEmpty() && table.defaultTtl() > 0) {
      throw bad(
          line,
          index + 1,
          "the cell never expires, and the default TTL would make it; set default_time_to_live to 0 for the load");
    }
    Expiry expiry =
        expires.isEmpty()
            ? Expiry.NEVER
            : Expiry.at(TimeUnit.MILLISECONDS.toSeconds(expires.getLong(0)));
    return new LiveCell(address, value, timestamp.getLong(0), expiry);
  }

  /** Whether a field has nothing in it, not even text of no characters. */
  static boolean isVoid(String field, DataType type) {
    return type != ScalarType.UTF8 && type != ScalarType.ASCII && FieldParser.tidy(field).isEmpty();
  }

  final BadRecord bad(CsvLine line, int index, String cause) {
    String hint =
        line.fields().get(0).startsWith("#")
            ? "; if the line is a comment, give --skip-comments"
            : "";
    return new BadRecord(
        "Line " + line.number() + ", " + shape.describe(index) + ": " + cause + hint);
  }
}
