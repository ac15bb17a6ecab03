package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows with CQL, and gives them as cells. CQL shows no times for collections, and does not
 * show a row's marker at all. Every row gets a marker, and both take their times from the row.
 */
final class CqlReader implements TableReader {
  private final CqlSession session;
  private final RemoteTable table;
  private final PageSize size;
  private final boolean readsValues;
  private final List<TableColumn> columns;
  private final List<String> selectors = new ArrayList<>();
  private final int partitionColumns;
  private final int keyColumns;
  private final Timestamps clock = new Timestamps(InstantSource.system());

  /** Without values, it gives only the cells whose times CQL shows, and leaves them empty. */
  CqlReader(CqlSession session, RemoteTable table, PageSize size, boolean readsValues) {
    this.session = session;
    this.table = table;
    this.size = size;
    this.readsValues = readsValues;
    columns =
        table.valueColumns().stream().filter(each -> readsValues || each.showsTimes()).toList();
    partitionColumns = table.definition().columns(Role.PARTITION_KEY).size();
    keyColumns = table.definition().primaryKey().size();
    for (TableColumn column : columns) {
      if (readsValues) {
        selectors.add(column.quoted());
      }
      if (column.showsTimes()) {
        selectors.add("writetime(" + column.quoted() + ")");
        selectors.add("ttl(" + column.quoted() + ")");
      }
    }
  }

  @Override
  public Feed<LiveCell> scan(RingShare share) {
    return cells(cursor().scan(share, null));
  }

  Feed<LiveCell> scanFrom(RingShare share, Bytes firstKey) {
    return cells(cursor().scan(share, table.keyParts(firstKey)));
  }

  @Override
  public Feed<LiveCell> row(Bytes key) {
    return cells(cursor().partition(table.keyParts(key)));
  }

  private RowCursor cursor() {
    return new RowCursor(session, table.definition(), selectors, size);
  }

  /** Each row repeats its partition's static values, which are given only with the first. */
  private Feed<LiveCell> cells(Feed<RowCursor.CqlRowRead> rows) {
    AtomicReference<Bytes> partition = new AtomicReference<>(Bytes.EMPTY);
    return rows.flatMap(
        read -> {
          Row row = new Row(read);
          List<LiveCell> cells = new ArrayList<>();
          if (!row.key.equals(partition.getAndSet(row.key))) {
            cells.addAll(row.cells(Role.STATIC));
          }
          if (!row.clustering.isEmpty() || keyColumns == partitionColumns) {
            cells.addAll(row.cells(Role.REGULAR));
          }
          cells.sort(Comparator.comparing(LiveCell::address, table.order(null)));
          return Feed.over(cells);
        });
  }

  private final class Row {
    private final Bytes key;
    private final List<Bytes> clustering;
    private final Map<TableColumn, LiveCell> timed = new HashMap<>();
    private final Map<TableColumn, Bytes> untimed = new HashMap<>();

    Row(RowCursor.CqlRowRead read) {
      List<Bytes> primaryKey = RowCursor.keyOf(read.values(), keyColumns);
      key = table.key(primaryKey.subList(0, partitionColumns));
      clustering = primaryKey.subList(partitionColumns, primaryKey.size());
      Iterator<@Nullable Bytes> selected = read.values().listIterator(keyColumns);
      for (TableColumn column : columns) {
        Bytes value = readsValues ? selected.next() : Bytes.EMPTY;
        Bytes timestamp = column.showsTimes() ? selected.next() : null;
        Bytes ttl = column.showsTimes() ? selected.next() : null;
        if (value != null && timestamp != null) {
          Expiry expiry = ttl == null ? Expiry.NEVER : Expiry.at(read.second() + ttl.getInt(0));
          timed.put(
              column, new LiveCell(address(column, null), value, timestamp.getLong(0), expiry));
        } else if (value != null && !column.showsTimes()) {
          untimed.put(column, value);
        }
      }
    }

    List<LiveCell> cells(Role role) {
      List<LiveCell> cells = new ArrayList<>();
      timed.keySet().stream()
          .filter(each -> each.role() == role)
          .map(timed::get)
          .forEach(cells::add);
      if (!readsValues) {
        return cells;
      }
      boolean isCounter = table.cells().isCounter();
      long timestamp =
          cells.stream()
              .mapToLong(LiveCell::timestamp)
              .max()
              .orElseGet(() -> isCounter ? 0 : clock.next());
      Expiry expiry =
          cells.stream()
              .map(LiveCell::expiry)
              .max(Comparator.comparingLong(Expiry::second))
              .orElse(Expiry.afterWrite(table.defaultTtl()));
      BiConsumer<Address, Bytes> add =
          (address, value) -> cells.add(new LiveCell(address, value, timestamp, expiry, isCounter));
      if (role == Role.REGULAR && !isCounter) {
        add.accept(address(null, null), Bytes.EMPTY);
      }
      untimed.forEach(
          (column, value) -> {
            if (column.role() == role) {
              split(column, value, add);
            }
          });
      return cells;
    }

    private void split(TableColumn column, Bytes value, BiConsumer<Address, Bytes> add) {
      CollectionType type = column.elements();
      if (type == null) {
        add.accept(address(column, null), value);
        return;
      }
      List<Bytes> items = type.decode(value);
      for (int i = 0; i < items.size(); i += type.kind().arity()) {
        switch (type.kind()) {
          case LIST -> add.accept(address(column, RemoteTable.listElement(i)), items.get(i));
          case SET -> add.accept(address(column, items.get(i)), Bytes.EMPTY);
          case MAP -> add.accept(address(column, items.get(i)), items.get(i + 1));
        }
      }
    }

    private Address address(@Nullable TableColumn column, @Nullable Bytes element) {
      return table.address(key, new RemoteTable.Position(clustering, column, element));
    }
  }
}
