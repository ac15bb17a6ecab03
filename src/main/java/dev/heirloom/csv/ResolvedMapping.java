package dev.heirloom.csv;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.Values;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A mapping applied to one file and one family: indexes in place of names. */
final class ResolvedMapping {
  /** A field with a column of its own. */
  record Column(int index, Bytes name) {}

  final @Nullable Bytes rowKey;
  final int[] key;
  final int[] superColumn;
  final int[] name;
  final int[] value;
  final List<Column> columns = new ArrayList<>();

  /** Fields that would make columns but have no heading, and so must be empty. */
  final List<Integer> unnamed = new ArrayList<>();

  private final FamilyDefinition family;
  private final Shape shape;
  private final FieldParser parser;

  ResolvedMapping(FamilyDefinition family, CsvMapping mapping, Shape shape, FieldParser parser)
      throws CsvException {
    this.parser = parser;
    this.family = family;
    this.shape = shape;
    rowKey = mapping.rowKey == null ? null : constant(family.keyType(), mapping.rowKey, "row key");
    key = indexes(shape, mapping.key);
    superColumn = indexes(shape, mapping.superColumn);
    name = indexes(shape, mapping.name);
    value = indexes(shape, mapping.value);
    for (String column : mapping.columns) {
      addColumn(column);
    }
    if (name.length == 0 && columns.isEmpty()) {
      addRemainingColumns();
    }
  }

  /** The types of a composite that is made of this many fields. */
  static List<DataType> partTypes(DataType type, int count) {
    if (type.unreversed() instanceof CompositeType composite && count <= composite.types().size()) {
      return composite.types();
    }
    throw new InvalidValueException(
        "%d fields are too many for one %s".formatted(count, Values.shortName(type)));
  }

  private void addColumn(String column) throws CsvException {
    String field = CsvMapping.fieldOf(column);
    int index = shape.indexOf(field);
    if (column.contains("=")) {
      addColumn(index, column.substring(0, column.indexOf('=')));
    } else if (!Shape.isPosition(field)) {
      addColumn(index, field.strip());
    } else if (shape.hasHeader()) {
      addColumn(index, shape.header().get(index));
    } else {
      throw new CsvException("Without a header, name each column, as in --columns age=" + field);
    }
  }

  private void addColumn(int index, String text) throws CsvException {
    Bytes columnName = columnName(text);
    for (Column other : columns) {
      if (other.name.equals(columnName)) {
        throw shape.clash(other.index, index);
      }
    }
    columns.add(new Column(index, columnName));
  }

  private void addRemainingColumns() throws CsvException {
    List<Integer> taken = Stream.of(key, superColumn).flatMapToInt(Arrays::stream).boxed().toList();
    for (int index = 0; index < shape.header().size(); index++) {
      String heading = shape.header().get(index).strip();
      if (taken.contains(index)) {
        continue;
      }
      if (heading.isEmpty()) {
        unnamed.add(index);
      } else {
        addColumn(index, heading);
      }
    }
    if (columns.isEmpty()) {
      throw new CsvException("No field is left to make a cell of; give --name or --columns");
    }
  }

  /** A declared column keeps its own spelling, whatever the header's. */
  private Bytes columnName(String text) throws CsvException {
    DataType type = family.columnNameType();
    Bytes exact = constant(type, text, "column name");
    if (family.declaredColumns().containsKey(exact)) {
      return exact;
    }
    return family.declaredColumns().keySet().stream()
        .filter(declared -> Shape.folded(type.format(declared)).equals(Shape.folded(text)))
        .findFirst()
        .orElse(exact);
  }

  private Bytes constant(DataType type, String text, String role) throws CsvException {
    if (text.isEmpty()) {
      throw new CsvException("A " + role + " cannot be empty");
    }
    try {
      return parser.parse(type, text);
    } catch (InvalidValueException e) {
      throw new CsvException("Bad " + role + ": " + e.getMessage(), e);
    }
  }

  private static int[] indexes(Shape shape, List<String> fields) throws CsvException {
    int[] indexes = new int[fields.size()];
    for (int i = 0; i < indexes.length; i++) {
      indexes[i] = shape.indexOf(fields.get(i));
    }
    return indexes;
  }
}
