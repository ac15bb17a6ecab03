package dev.heirloom.bulk;

import static dev.heirloom.syntax.CqlText.quoteName;
import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.UserType;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * Changes to a CQL table, as a statement for each cell, since each has its own times. Thrift could
 * not write them: Cassandra 2.2 refuses collections' cells, 3.11 markers, and a gateway all.
 */
final class CqlBatch implements CellBatch {
  /** Statements of one text go out in batches of these sizes, so that few need preparing. */
  private static final List<Integer> BATCH_SIZES = List.of(64, 16, 4);

  /** Cassandra refuses a batch of more than 50 KB. */
  private static final int LARGEST_BATCH = 32 << 10;

  private record Shape(String text, boolean isRepeatable) {}

  /** The values of a statement are bound when it is sent, so that its TTL is the time left then. */
  private record Call(Supplier<List<Bytes>> values, int bytes) {}

  private final RemoteTable table;
  private final TableDefinition definition;
  private final List<TableColumn> primaryKey;
  private final Timestamps clock = new Timestamps(InstantSource.system());

  /** A list's old elements are removed by value, so that must precede its new ones. */
  private final Map<Shape, List<Call>> removals = new LinkedHashMap<>();

  private final Map<Shape, List<Call>> writes = new LinkedHashMap<>();

  /** Elements of one list and one time, which one statement will append. */
  private final List<LiveCell> run = new ArrayList<>();

  private int bytes;
  private int size;

  CqlBatch(RemoteTable table) {
    this.table = table;
    definition = table.definition();
    primaryKey = definition.primaryKey();
  }

  @Override
  public void add(LiveCell cell) {
    size++;
    bytes += weigh(cell);
    RemoteTable.Position position = requireNonNull(table.position(cell.address()));
    TableColumn column = position.column();
    Bytes element = position.element();
    if (column == null) {
      insertRow(cell);
    } else if (table.cells().isCounter()) {
      String text = "UPDATE %s SET %s = %2$s + ?".formatted(definition.quoted(), column.quoted());
      enqueue(writes, cell, text, false, () -> List.of(cell.value()));
    } else if (element == null || column.hasFieldCells()) {
      if (column.isList()) {
        // Assigning clears only what is older, and would double a list of the same timestamp.
        update(removals, cell, "%1$s = %1$s - ?", cell.value());
      }
      update(writes, cell, "%s = ?", cell.value());
    } else if (column.isList()) {
      append(cell);
    } else {
      CollectionType type = requireNonNull(column.elements());
      boolean isMap = type.kind() == CollectionType.Kind.MAP;
      List<Bytes> items = isMap ? List.of(element, cell.value()) : List.of(element);
      update(writes, cell, "%1$s = %1$s + ?", type.encode(items));
    }
  }

  /** Removing a marker deletes all of its row that is no newer. */
  @Override
  public void remove(LiveCell read) {
    bytes += weigh(read);
    long timestamp =
        read.hasOwnTimes() ? read.timestamp() : Math.max(read.timestamp(), clock.next());
    LiveCell cell = new LiveCell(read.address(), read.value(), timestamp, Expiry.NEVER);
    RemoteTable.Position position = requireNonNull(table.position(cell.address()));
    TableColumn column = position.column();
    CollectionType type = column == null ? null : column.elements();
    if (type != null && type.kind() != CollectionType.Kind.MAP) {
      Bytes item =
          type.kind() == CollectionType.Kind.LIST
              ? cell.value()
              : requireNonNull(position.element());
      update(removals, cell, "%1$s = %1$s - ?", type.encode(List.of(item)));
      return;
    }
    List<Bytes> values = new ArrayList<>();
    String text = "DELETE " + (column == null ? "" : subject(cell));
    if (column != null && type != null && !column.hasFieldCells()) {
      text += "[?]";
      values.add(requireNonNull(position.element()));
    }
    text += " FROM " + definition.quoted();
    if (!table.cells().isCounter()) {
      text += " USING TIMESTAMP ?";
      values.add(Bytes.ofLong(timestamp));
    }
    enqueue(removals, cell, text, true, () -> values);
  }

  @Override
  public boolean isFull() {
    return bytes >= WriteBatch.FULL_BYTES;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public void send(CqlSession session) {
    endRun();
    removals.forEach((shape, calls) -> send(session, shape, calls));
    writes.forEach((shape, calls) -> send(session, shape, calls));
  }

  private static int weigh(LiveCell cell) {
    return cell.address().length() + cell.value().length() + WriteBatch.CELL_OVERHEAD;
  }

  private void insertRow(LiveCell marker) {
    String text =
        "INSERT INTO %s (%s) VALUES (%s) USING TIMESTAMP ? AND TTL ?"
            .formatted(
                definition.quoted(),
                TableDefinition.names(primaryKey),
                String.join(", ", Collections.nCopies(primaryKey.size(), "?")));
    writes
        .computeIfAbsent(new Shape(text, true), shape -> new ArrayList<>())
        .add(new Call(() -> concat(keyOf(marker), times(marker)), weigh(marker)));
  }

  private void append(LiveCell element) {
    if (!run.isEmpty()) {
      LiveCell first = run.get(0);
      if (first.timestamp() != element.timestamp()
          || first.expiry().second() != element.expiry().second()
          || !Objects.equals(table.listOf(first.address()), table.listOf(element.address()))) {
        endRun();
      }
    }
    run.add(element);
  }

  private void endRun() {
    if (!run.isEmpty()) {
      LiveCell first = run.get(0);
      CollectionType type = requireNonNull(columnOf(first).elements());
      update(
          writes,
          first,
          "%1$s = %1$s + ?",
          type.encode(run.stream().map(LiveCell::value).toList()));
      run.clear();
    }
  }

  private void update(Map<Shape, List<Call>> phase, LiveCell cell, String assignment, Bytes value) {
    String text =
        "UPDATE %s USING TIMESTAMP ? AND TTL ? SET %s"
            .formatted(definition.quoted(), assignment.formatted(subject(cell)));
    boolean isRepeatable = !columnOf(cell).isList() || phase == removals;
    enqueue(phase, cell, text, isRepeatable, () -> concat(times(cell), List.of(value)));
  }

  /** Completes a statement with the condition that names the cell's row. */
  private void enqueue(
      Map<Shape, List<Call>> phase,
      LiveCell cell,
      String start,
      boolean isRepeatable,
      Supplier<List<Bytes>> values) {
    List<Bytes> key = keyOf(cell);
    String text = start + " WHERE " + TableDefinition.equalities(primaryKey.subList(0, key.size()));
    int weight = cell.address().length() + WriteBatch.CELL_OVERHEAD;
    for (Bytes value : values.get()) {
      weight += value.length();
    }
    phase
        .computeIfAbsent(new Shape(text, isRepeatable), shape -> new ArrayList<>())
        .add(new Call(() -> concat(values.get(), key), weight));
  }

  /** The column that holds a cell, and the cell's field if it has one to itself. */
  private String subject(LiveCell cell) {
    TableColumn column = columnOf(cell);
    Bytes field = requireNonNull(table.position(cell.address())).element();
    return field != null && column.type() instanceof UserType user
        ? column.quoted() + "." + quoteName(user.fieldNames().get(field.getUnsignedShort(0)))
        : column.quoted();
  }

  private TableColumn columnOf(LiveCell cell) {
    return requireNonNull(requireNonNull(table.position(cell.address())).column());
  }

  private List<Bytes> keyOf(LiveCell cell) {
    return concat(table.keyParts(cell.key()), requireNonNull(table.position(cell.address())).row());
  }

  /** Without a TTL of its own, a cell gets the table's, as it would through Thrift. */
  private List<Bytes> times(LiveCell cell) {
    int ttl = cell.expiry().expires() ? cell.expiry().ttlToWrite() : table.defaultTtl();
    return List.of(Bytes.ofLong(cell.timestamp()), Bytes.ofInt(ttl));
  }

  private static List<Bytes> concat(List<Bytes> first, List<Bytes> second) {
    List<Bytes> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  private void send(CqlSession session, Shape shape, List<Call> calls) {
    for (int sent = 0; sent < calls.size(); ) {
      List<Call> batch = nextBatch(calls.subList(sent, calls.size()));
      String text =
          batch.size() == 1
              ? shape.text
              : "BEGIN %s BATCH %sAPPLY BATCH"
                  .formatted(
                      table.cells().isCounter() ? "COUNTER" : "UNLOGGED",
                      (shape.text + "; ").repeat(batch.size()));
      Runnable attempt =
          () ->
              session.execute(
                  text, batch.stream().flatMap(call -> call.values.get().stream()).toList());
      if (shape.isRepeatable) {
        Retries.run(attempt);
      } else {
        attempt.run();
      }
      sent += batch.size();
    }
  }

  private static List<Call> nextBatch(List<Call> calls) {
    return BATCH_SIZES.stream()
        .filter(count -> count <= calls.size())
        .map(count -> calls.subList(0, count))
        .filter(batch -> batch.stream().mapToLong(Call::bytes).sum() <= LARGEST_BATCH)
        .findFirst()
        .orElse(calls.subList(0, 1));
  }
}
