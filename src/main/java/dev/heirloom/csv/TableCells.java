package dev.heirloom.csv;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.Messages;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.ValuePart;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Makes a row of a CQL table of each record. Fields match columns by their headings. */
final class TableCells extends CellMaker {
  private final TableDefinition definition;

  /** The field of each column that is loaded. */
  private final Map<TableColumn, Integer> fields = new LinkedHashMap<>();

  private final List<Integer> unnamed = new ArrayList<>();
  private final boolean restoresTimes;

  private TableCells(
      RemoteTable table,
      CsvSource source,
      Shape shape,
      Map<TableColumn, String> chosen,
      boolean takesTheRest)
      throws CsvException {
    super(table, source, shape);
    definition = table.definition();
    restoresTimes = takesTheRest && hasTimes();
    for (Map.Entry<TableColumn, String> choice : chosen.entrySet()) {
      fields.put(choice.getKey(), shape.indexOf(choice.getValue()));
    }
    if (takesTheRest) {
      matchHeadings(restoresTimes ? definition.columns().size() : shape.header().size());
    }
  }

  static TableCells of(RemoteTable table, CsvSource source, CsvMapping mapping) throws IOException {
    TableDefinition definition = table.definition();
    List<TableColumn> partitionKey = definition.columns(Role.PARTITION_KEY);
    mapping.checkSuitsCqlTable(table.name(), partitionKey.size());
    boolean isHeaded = !Boolean.FALSE.equals(source.format().hasHeader);
    boolean takesAll = mapping.columns.isEmpty();
    Map<TableColumn, String> chosen = new LinkedHashMap<>();
    for (TableColumn column :
        takesAll && !isHeaded ? definition.columns() : definition.primaryKey()) {
      chosen.put(column, isHeaded ? column.name() : Integer.toString(chosen.size() + 1));
    }
    for (int i = 0; i < mapping.key.size(); i++) {
      chosen.put(partitionKey.get(i), mapping.key.get(i));
    }
    for (String choice : mapping.columns) {
      String name = choice.contains("=") ? choice.substring(0, choice.indexOf('=')) : choice;
      chosen.put(columnCalled(name, definition), CsvMapping.fieldOf(choice));
    }
    Shape shape = ShapeFinder.find(source, List.copyOf(chosen.values()));
    if (takesAll && !isHeaded && shape.width() != chosen.size()) {
      throw new CsvException(
          "Without a header, a record needs a field for each of %s; or choose, as in --columns age=3"
              .formatted(TableDefinition.names(definition.columns())));
    }
    return new TableCells(table, source, shape, chosen, takesAll);
  }

  private void matchHeadings(int count) throws CsvException {
    Set<Integer> taken = Set.copyOf(fields.values());
    for (int index = 0; index < count; index++) {
      String heading = shape.header().get(index).strip();
      if (taken.contains(index)) {
        continue;
      }
      if (heading.isEmpty()) {
        unnamed.add(index);
        continue;
      }
      Integer other = fields.put(columnCalled(heading, definition), index);
      if (other != null) {
        throw shape.clash(other, index);
      }
    }
  }

  /** The column of exactly this name, or else the only one that it loosely spells. */
  private static TableColumn columnCalled(String name, TableDefinition table) throws CsvException {
    List<TableColumn> alike =
        table.columns().stream()
            .filter(column -> Shape.folded(column.name()).equals(Shape.folded(name)))
            .toList();
    return alike.stream()
        .filter(column -> alike.size() == 1 || column.name().equals(name))
        .findAny()
        .orElseThrow(
            () ->
                new CsvException(
                    "%s has no column %s, but %s; choose the fields to load with --columns"
                        .formatted(
                            table.name(),
                            Messages.quote(name),
                            TableDefinition.names(table.columns()))));
  }

  @Override
  boolean restoresTimes() {
    return restoresTimes;
  }

  @Override
  List<LiveCell> cells(CsvLine line, long timestamp, Expiry expiry) throws BadRecord {
    checkWhole(line, unnamed);
    try {
      return new Row(line, timestamp, expiry).cells();
    } catch (InvalidValueException tooLongForAName) {
      throw bad(
          line, indexOf(definition.columns().get(0)), String.valueOf(tooLongForAName.getMessage()));
    }
  }

  private int indexOf(TableColumn column) {
    return requireNonNull(fields.get(column));
  }

  private final class Row {
    private final CsvLine line;
    private final long timestamp;
    private final Expiry expiry;

    Row(CsvLine line, long timestamp, Expiry expiry) {
      this.line = line;
      this.timestamp = timestamp;
      this.expiry = expiry;
    }

    List<LiveCell> cells() throws BadRecord {
      Bytes key = table.key(keyValues(Role.PARTITION_KEY));
      checkName(line, indexOf(definition.columns().get(0)), key, "partition key");
      boolean hasRow = !holdsOnlyStatics();
      List<Bytes> row = hasRow ? keyValues(Role.CLUSTERING) : List.of();
      List<LiveCell> cells = new ArrayList<>();
      int times = definition.columns().size();
      // A row that was made by UPDATE has no marker, and its export no times for one.
      if (hasRow
          && !definition.isCounter()
          && !(restoresTimes && line.fields().get(times).isEmpty())) {
        cells.add(
            cell(
                table.address(key, new RemoteTable.Position(row, null, null)), Bytes.EMPTY, times));
      }
      for (TableColumn column : definition.values()) {
        times += 2;
        if (isGiven(column)) {
          Bytes value = checkValue(line, indexOf(column), value(column));
          if (restoresTimes && line.fields().get(times).contains(" ")) {
            cells.addAll(timedApart(ValuePart.split(table, key, row, column, value), times));
          } else {
            cells.add(
                cell(
                    table.address(key, new RemoteTable.Position(row, column, null)), value, times));
          }
        }
      }
      return cells;
    }

    private LiveCell cell(Address address, Bytes value, int times) throws BadRecord {
      checkName(line, indexOf(definition.columns().get(0)), address.name(), "clustering key");
      return restoresTimes
          ? timed(address, value, line, times)
          : new LiveCell(address, value, timestamp, expiry);
    }

    /** The elements of a value, each with its word of the two fields of times. */
    private List<LiveCell> timedApart(List<ValuePart> parts, int times) throws BadRecord {
      String[] timestamps = line.fields().get(times).split(" ", -1);
      String[] expiries = line.fields().get(times + 1).split(" ", -1);
      if (timestamps.length != parts.size() || expiries.length != parts.size()) {
        throw bad(
            line,
            times,
            "give one time for the value, or one for each of its %d elements"
                .formatted(parts.size()));
      }
      List<LiveCell> cells = new ArrayList<>();
      List<String> words = new ArrayList<>(line.fields());
      for (ValuePart part : parts) {
        words.set(times, timestamps[cells.size()]);
        words.set(times + 1, expiries[cells.size()].replace(ExportText.NEVER, ""));
        cells.add(timed(part.address(), part.value(), line.with(words), times));
      }
      return cells;
    }

    private boolean holdsOnlyStatics() {
      List<Role> given =
          definition.columns().stream().filter(this::isGiven).map(TableColumn::role).toList();
      return given.contains(Role.STATIC)
          && !given.contains(Role.CLUSTERING)
          && !given.contains(Role.REGULAR);
    }

    private List<Bytes> keyValues(Role role) throws BadRecord {
      List<Bytes> values = new ArrayList<>();
      for (TableColumn column : definition.columns(role)) {
        if (!isGiven(column)) {
          throw bad(line, indexOf(column), "it is empty, and the primary key needs it");
        }
        values.add(value(column));
      }
      return values;
    }

    /** An empty field is null, unless it is text in quotes. */
    private boolean isGiven(TableColumn column) {
      Integer index = fields.get(column);
      if (index == null) {
        return false;
      }
      String field = line.fields().get(index);
      return !isVoid(field, column.type().unreversed())
          && (!field.isEmpty() || line.isQuoted(index));
    }

    private Bytes value(TableColumn column) throws BadRecord {
      return field(line, indexOf(column), ExportText.typeOf(column));
    }
  }
}
