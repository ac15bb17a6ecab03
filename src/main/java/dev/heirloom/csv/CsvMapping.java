package dev.heirloom.csv;

import dev.heirloom.client.FamilyDefinition;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which fields of a record become which parts of a cell. A field is a name in the header, in any
 * letter case, or a position from 1. Several fields make a composite; a single field holds a whole
 * composite in its text form, such as {@code US:TX:Austin}.
 *
 * <p>A mapping with nothing set reads what {@link CsvExporter} wrote. In a CQL table it matches
 * fields to columns by heading, and only {@link #key} and {@link #columns} may change that.
 */
public final class CsvMapping {
  @Nullable String rowKey;
  List<String> key = List.of();
  List<String> superColumn = List.of();
  List<String> name = List.of();
  List<String> value = List.of();
  List<String> columns = List.of();

  /** Puts every cell in one row, whose key is this text. */
  public CsvMapping rowKey(@Nullable String text) {
    rowKey = text;
    return this;
  }

  /** Takes each record's row key from these fields. */
  public CsvMapping key(String... fields) {
    key = List.of(fields);
    return this;
  }

  /** Takes the super column's name from these fields. */
  public CsvMapping superColumn(String... fields) {
    superColumn = List.of(fields);
    return this;
  }

  /** Makes one cell of each record, and takes its name from these fields. */
  public CsvMapping name(String... fields) {
    name = List.of(fields);
    return this;
  }

  /** Takes that cell's value from these fields. Without any it is empty. */
  public CsvMapping value(String... fields) {
    value = List.of(fields);
    return this;
  }

  /**
   * Makes a cell of each of these fields, named as the field is, or otherwise by {@code
   * column=field}. A mapping with neither columns nor a name does so for all remaining fields.
   */
  public CsvMapping columns(String... fields) {
    columns = List.of(fields);
    return this;
  }

  /** This mapping, or the exporter's if nothing is set, once it is known to suit the family. */
  CsvMapping completedFor(FamilyDefinition family) throws CsvException {
    if (isEmpty()) {
      CsvMapping export = new CsvMapping().key("key").name("name").value("value");
      return family.isSuper() ? export.superColumn("super") : export;
    }
    require((rowKey == null) != key.isEmpty(), "Give either --row-key or --key");
    require(name.isEmpty() || columns.isEmpty(), "Give either --name or --columns, not both");
    require(value.isEmpty() || !name.isEmpty(), "--value needs --name");
    require(
        family.isSuper() != superColumn.isEmpty(),
        family.name()
            + (family.isSuper()
                ? " is a super family, so it needs --super"
                : " is not a super family, so it takes no --super"));
    require(
        !family.isCounter() || name.isEmpty() || !value.isEmpty(),
        family.name() + " holds counters, so it needs --value");
    return this;
  }

  void checkSuitsCqlTable(String table, int partitionKeyColumns) throws CsvException {
    require(
        rowKey == null && superColumn.isEmpty() && name.isEmpty() && value.isEmpty(),
        table + " is a CQL table, whose columns match the fields by heading or by --columns");
    require(
        key.isEmpty() || key.size() == partitionKeyColumns,
        "--key needs a field for each of the "
            + partitionKeyColumns
            + " columns of the partition key");
  }

  boolean isEmpty() {
    return rowKey == null && fields().isEmpty();
  }

  /** Every field that the mapping mentions. */
  List<String> fields() {
    List<String> columnFields = columns.stream().map(CsvMapping::fieldOf).toList();
    return Stream.of(key, superColumn, name, value, columnFields).flatMap(List::stream).toList();
  }

  static String fieldOf(String column) {
    return column.substring(column.indexOf('=') + 1);
  }

  private static void require(boolean holds, String message) throws CsvException {
    if (!holds) {
      throw new CsvException(message);
    }
  }
}
