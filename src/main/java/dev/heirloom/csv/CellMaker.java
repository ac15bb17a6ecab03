package dev.heirloom.csv;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.bulk.WriteBatch.Address;
import dev.heirloom.model.Cell;
import dev.heirloom.syntax.ByteOrderMark;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiFunction;

/** Turns records into cells, and checks whatever a server would refuse. */
final class CellMaker {
  /** Leaves room for the rest of a batch in a frame of 15 MiB. */
  private static final int LONGEST_VALUE = 14 << 20;

  record NewCell(Address address, Bytes value) {}

  /** A record that cannot be turned into cells. The records around it may still be good. */
  static final class BadRecord extends Exception {
    private static final long serialVersionUID = 1;

    BadRecord(String message) {
      super(message, null, false, false);
    }
  }

  private final FamilyDefinition family;
  private final Shape shape;
  private final Charset encoding;
  private final ResolvedMapping fields;
  private final boolean isExport;
  private final BiFunction<DataType, String, Bytes> parser;

  CellMaker(FamilyDefinition family, CsvMapping mapping, CsvFormat format, Shape shape)
      throws CsvException {
    this.family = family;
    this.shape = shape;
    this.encoding = format.encoding;
    FieldParser plain = new FieldParser(format);
    this.fields = new ResolvedMapping(family, mapping, shape, plain);
    isExport = shape.isHeader(ExportText.header(family));
    parser = isExport ? new ExportText(plain)::parse : plain::parse;
  }

  List<NewCell> cells(CsvLine line) throws BadRecord {
    checkWhole(line);
    Bytes key =
        fields.rowKey != null ? fields.rowKey : name(line, fields.key, family.keyType(), "row key");
    Bytes parent =
        family.isSuper() ? name(line, fields.superColumn, family.comparator(), "name") : null;
    if (fields.name.length > 0) {
      Bytes name = name(line, fields.name, family.columnNameType(), "name");
      if (isBound(name)) {
        throw bad(line, fields.name[0], "a final :_ or :! marks a bound, and cannot be stored");
      }
      return List.of(new NewCell(new Address(key, parent, name), value(line, fields.value, name)));
    }
    List<NewCell> cells = new ArrayList<>();
    for (ResolvedMapping.Column column : fields.columns) {
      if (column.takesEmpty() || !line.fields().get(column.index()).isEmpty()) {
        Bytes value = value(line, new int[] {column.index()}, column.name());
        cells.add(new NewCell(new Address(key, parent, column.name()), value));
      }
    }
    return cells;
  }

  private void checkWhole(CsvLine line) throws BadRecord {
    for (int i = 0; i < line.width(); i++) {
      if (RecordReader.isUndecodable(line.fields().get(i))) {
        throw bad(line, i, RecordReader.encodingAdvice(encoding));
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
    for (int index : fields.unnamed) {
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

  private Bytes name(CsvLine line, int[] indexes, DataType type, String role) throws BadRecord {
    Bytes name = read(line, indexes, type);
    if (name.isEmpty() || name.length() > Cell.LONGEST_NAME) {
      throw bad(
          line,
          indexes[0],
          "a %s needs 1 to %,d bytes, and this has %,d"
              .formatted(role, Cell.LONGEST_NAME, name.length()));
    }
    return name;
  }

  private boolean isBound(Bytes name) {
    return !family.isSuper()
        && family.comparator().unreversed() instanceof CompositeType
        && name.get(name.length() - 1) != Composite.EXACT;
  }

  private Bytes value(CsvLine line, int[] indexes, Bytes name) throws BadRecord {
    if (indexes.length == 0) {
      return Bytes.EMPTY;
    }
    Bytes value = read(line, indexes, family.valueType(name));
    if (value.length() > LONGEST_VALUE) {
      throw bad(line, indexes[0], "a value may have %,d bytes at most".formatted(LONGEST_VALUE));
    }
    if (family.isCounter() && value.isEmpty()) {
      throw bad(line, indexes[0], "it is empty, and a counter needs an amount");
    }
    return value;
  }

  private Bytes read(CsvLine line, int[] indexes, DataType type) throws BadRecord {
    int index = indexes[0];
    try {
      if (indexes.length == 1) {
        return parser.apply(type, line.fields().get(index));
      }
      if (type.unreversed() instanceof DynamicCompositeType) {
        List<String> parts = Arrays.stream(indexes).mapToObj(line.fields()::get).toList();
        return parser.apply(type, new CompositeText(parts, Composite.EXACT).join());
      }
      List<DataType> types = ResolvedMapping.partTypes(type, indexes.length);
      Bytes[] parts = new Bytes[indexes.length];
      for (int i = 0; i < parts.length; i++) {
        index = indexes[i];
        parts[i] = parser.apply(types.get(i), line.fields().get(index));
      }
      return Composite.of(parts).encode();
    } catch (InvalidValueException e) {
      throw bad(line, index, String.valueOf(e.getMessage()));
    }
  }

  private BadRecord bad(CsvLine line, int index, String cause) {
    return new BadRecord("Line " + line.number() + ", " + shape.describe(index) + ": " + cause);
  }
}
