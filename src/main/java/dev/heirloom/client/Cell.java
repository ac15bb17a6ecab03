package dev.heirloom.client;

import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A column, a counter or a super column, as it was read.
 *
 * @param name the encoded name
 * @param value the encoded value: eight bytes for a counter, and none for a super column
 * @param timestamp as written, usually in microseconds; 0 for a counter or a super column
 * @param ttl the seconds to live that the server reports, or 0 if it does not expire
 * @param subcolumns what a super column holds; otherwise empty
 * @param nameType the type of the name
 * @param valueType the type of the value
 */
public record Cell(
    Bytes name,
    Bytes value,
    long timestamp,
    int ttl,
    List<Cell> subcolumns,
    DataType nameType,
    DataType valueType) {

  /** Reads what a raw Thrift call returned. */
  public static Cell of(ColumnOrSuperColumn read, FamilyDefinition family) {
    if (read.isSetColumn()) {
      return of(read.getColumn(), family);
    }
    if (read.isSetCounter_column()) {
      return of(read.getCounter_column(), family);
    }
    if (read.isSetSuper_column()) {
      List<Column> columns = read.getSuper_column().getColumns();
      return ofSuper(
          read.getSuper_column().bufferForName(),
          columns.stream().map(column -> of(column, family)).toList(),
          family);
    }
    List<CounterColumn> counters = read.getCounter_super_column().getColumns();
    return ofSuper(
        read.getCounter_super_column().bufferForName(),
        counters.stream().map(counter -> of(counter, family)).toList(),
        family);
  }

  /** The name in its type's text form, such as {@code US:TX:Austin}. */
  public String nameText() {
    return nameType.format(name);
  }

  /** The value in its type's text form. */
  public String valueText() {
    return valueType.format(value);
  }

  /** The parts of the name, as {@link Values#decode} gives them. A plain name has one. */
  public List<?> nameParts() {
    Object decoded = Values.decode(nameType, name);
    return decoded instanceof List<?> parts ? parts : List.of(decoded);
  }

  /** One part of the name, counted from 0, which must be of the class that its type decodes to. */
  public <T> T namePart(int index, Class<T> javaType) {
    return javaType.cast(nameParts().get(index));
  }

  /** The value, which must be of the class that {@link Values#decode} gives for its type. */
  public <T> T valueAs(Class<T> javaType) {
    return javaType.cast(Values.decode(valueType, value));
  }

  @Override
  public String toString() {
    return nameText() + " = " + (subcolumns.isEmpty() ? valueText() : subcolumns);
  }

  private static Cell of(Column column, FamilyDefinition family) {
    Bytes name = Bytes.wrap(column.bufferForName());
    return new Cell(
        name,
        column.isSetValue() ? Bytes.wrap(column.bufferForValue()) : Bytes.EMPTY,
        column.getTimestamp(),
        column.getTtl(),
        List.of(),
        family.columnNameType(),
        family.valueType(name));
  }

  private static Cell of(CounterColumn counter, FamilyDefinition family) {
    Bytes name = Bytes.wrap(counter.bufferForName());
    Bytes total = Bytes.ofLong(counter.getValue());
    return new Cell(name, total, 0, 0, List.of(), family.columnNameType(), ScalarType.LONG);
  }

  private static Cell ofSuper(ByteBuffer name, List<Cell> subcolumns, FamilyDefinition family) {
    return new Cell(
        Bytes.wrap(name), Bytes.EMPTY, 0, 0, subcolumns, family.comparator(), ScalarType.BYTES);
  }
}
