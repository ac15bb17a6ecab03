package dev.heirloom.csv;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeText;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the cells of a column family, as a mapping says. */
final class FamilyCells extends CellMaker {
  private final FamilyDefinition family;
  private final ResolvedMapping fields;
  private final boolean restoresTimes;

  private FamilyCells(
      RemoteTable table, CsvSource source, Shape shape, CsvMapping mapping, boolean mayRestoreTimes)
      throws CsvException {
    super(table, source, shape);
    family = source.format().assumed(table.cells());
    fields = new ResolvedMapping(family, mapping, shape, plain);
    restoresTimes = mayRestoreTimes && hasTimes();
  }

  static FamilyCells of(RemoteTable table, CsvSource source, CsvMapping given) throws IOException {
    CsvMapping mapping = given.completedFor(table.cells());
    return new FamilyCells(
        table, source, ShapeFinder.find(source, mapping.fields()), mapping, given.isEmpty());
  }

  @Override
  boolean restoresTimes() {
    return restoresTimes;
  }

  @Override
  List<LiveCell> cells(CsvLine line, long timestamp, Expiry expiry) throws BadRecord {
    checkWhole(line, fields.unnamed);
    Bytes key =
        fields.rowKey != null ? fields.rowKey : name(line, fields.key, family.keyType(), "row key");
    Bytes parent =
        family.isSuper() ? name(line, fields.superColumn, family.comparator(), "name") : null;
    List<LiveCell> cells = new ArrayList<>();
    if (fields.name.length > 0) {
      Bytes name = name(line, fields.name, family.columnNameType(), "name");
      if (isBound(name)) {
        throw bad(line, fields.name[0], "a final :_ or :! marks a bound, and cannot be stored");
      }
      Address address = new Address(key, parent, name);
      Bytes value = value(line, fields.value, name);
      if (value != null) {
        cells.add(
            restoresTimes
                ? timed(address, value, line, shape.width() - 2)
                : new LiveCell(address, value, timestamp, expiry));
      }
    }
    for (ResolvedMapping.Column column : fields.columns) {
      Bytes value = value(line, new int[] {column.index()}, column.name());
      if (value != null) {
        cells.add(new LiveCell(new Address(key, parent, column.name()), value, timestamp, expiry));
      }
    }
    return cells;
  }

  private Bytes name(CsvLine line, int[] indexes, DataType type, String role) throws BadRecord {
    return checkName(line, indexes[0], read(line, indexes, type), role);
  }

  private boolean isBound(Bytes name) {
    return !family.isSuper()
        && family.comparator().unreversed() instanceof CompositeType
        && name.get(name.length() - 1) != Composite.EXACT;
  }

  /** Null where there is to be no cell. An export has a record only where there was one. */
  private @Nullable Bytes value(CsvLine line, int[] indexes, Bytes name) throws BadRecord {
    if (indexes.length == 0) {
      return Bytes.EMPTY;
    }
    DataType type = family.valueType(name);
    if (!isExport
        && Arrays.stream(indexes)
            .allMatch(index -> isVoid(line.fields().get(index), type.unreversed()))) {
      return null;
    }
    return checkValue(line, indexes[0], read(line, indexes, type));
  }

  private Bytes read(CsvLine line, int[] indexes, DataType type) throws BadRecord {
    if (indexes.length == 1) {
      return field(line, indexes[0], type);
    }
    try {
      if (type.unreversed() instanceof DynamicCompositeType) {
        List<String> parts = Arrays.stream(indexes).mapToObj(line.fields()::get).toList();
        return parse(type, new CompositeText(parts, Composite.EXACT).join());
      }
      List<DataType> types = ResolvedMapping.partTypes(type, indexes.length);
      Bytes[] parts = new Bytes[indexes.length];
      for (int i = 0; i < parts.length; i++) {
        parts[i] = field(line, indexes[i], types.get(i));
      }
      return Composite.of(parts).encode();
    } catch (InvalidValueException e) {
      throw bad(line, indexes[0], String.valueOf(e.getMessage()));
    }
  }
}
