package dev.heirloom.csv;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.ValuePart;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Lookahead;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gathers the cells of a CQL table into one record for each row. A null field is a null value. */
final class TableRecords implements Cursor<List<@Nullable String>> {
  private final RemoteTable table;
  private final TableDefinition definition;
  private final ExportText text;
  private final boolean withTimes;
  private final Lookahead<LiveCell> cells;

  /** The static cells of the current partition, by column. */
  private final Map<TableColumn, List<LiveCell>> statics = new HashMap<>();

  private Bytes partition = Bytes.EMPTY;

  TableRecords(RemoteTable table, ExportText text, boolean withTimes, Cursor<LiveCell> cells) {
    this.table = table;
    this.definition = table.definition();
    this.text = text;
    this.withTimes = withTimes;
    this.cells = new Lookahead<>(cells);
  }

  @Override
  public @Nullable List<@Nullable String> next() {
    LiveCell first = cells.peek();
    if (first == null) {
      return null;
    }
    // Loaded with each row, a static counter would add up, and a list of one timestamp would grow.
    if (!first.key().equals(partition) || withTimes || definition.isCounter()) {
      statics.clear();
    }
    partition = first.key();
    cells
        .takeWhile(cell -> cell.key().equals(partition) && isStatic(cell))
        .forEach(
            cell ->
                statics
                    .computeIfAbsent(
                        requireNonNull(position(cell).column()), column -> new ArrayList<>())
                    .add(cell));
    Map<@Nullable TableColumn, List<LiveCell>> row = new HashMap<>(statics);
    List<Bytes> key = new ArrayList<>(table.keyParts(partition));
    LiveCell start = cells.peek();
    if (start != null && start.key().equals(partition)) {
      key.addAll(position(start).row());
      cells
          .takeWhile(cell -> table.areInOneRow(start.address(), cell.address()))
          .forEach(
              cell ->
                  row.computeIfAbsent(position(cell).column(), column -> new ArrayList<>())
                      .add(cell));
    }
    return record(key, row);
  }

  /** The row's marker is under the column null. */
  private List<@Nullable String> record(
      List<Bytes> key, Map<@Nullable TableColumn, List<LiveCell>> row) {
    List<@Nullable String> fields = new ArrayList<>();
    for (TableColumn column : definition.columns()) {
      int index = fields.size();
      Bytes value = index < key.size() ? key.get(index) : value(column, row.get(column));
      fields.add(value == null ? null : text.formatColumn(ExportText.typeOf(column), value));
    }
    if (withTimes) {
      fields.addAll(ExportText.times(row.getOrDefault(null, List.of())));
      definition
          .values()
          .forEach(column -> fields.addAll(ExportText.times(row.getOrDefault(column, List.of()))));
    }
    return fields;
  }

  private @Nullable Bytes value(TableColumn column, @Nullable List<LiveCell> parts) {
    return parts == null ? null : ValuePart.join(table, column, parts);
  }

  private boolean isStatic(LiveCell cell) {
    TableColumn column = position(cell).column();
    return column != null && column.role() == Role.STATIC;
  }

  private RemoteTable.Position position(LiveCell cell) {
    return requireNonNull(table.position(cell.address()));
  }
}
