package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.schema.Reservation;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Gathers one request's changes by stored row. IN can multiply them, so their size is limited. */
public final class MutationCollector implements AutoCloseable {
  private static final int MOST_MEBIBYTES = 64;
  private static final int BYTES_PER_CHANGE = 64;

  private static final Change.Visitor<Integer> SIZE =
      new Change.Visitor<>() {
        @Override
        public Integer put(Change.Put put) {
          return nameSize(put.name()) + put.value().length();
        }

        @Override
        public Integer increment(Change.Increment increment) {
          return nameSize(increment.name());
        }

        @Override
        public Integer delete(Change.Delete delete) {
          return nameSize(delete.name());
        }

        @Override
        public Integer deleteSlice(Change.DeleteSlice delete) {
          return requireNonNullElse(delete.slice().first(), Bytes.EMPTY).length()
              + requireNonNullElse(delete.slice().last(), Bytes.EMPTY).length();
        }
      };

  private final Map<RowId, RowMutation> rows = new LinkedHashMap<>();
  private final Reservation memory = new Reservation();
  private long bytes;
  private long visits;

  private record RowId(UUID table, Bytes key) {}

  public void add(Table table, Bytes key, Change change) {
    long size = (long) BYTES_PER_CHANGE + key.length() + change.accept(SIZE);
    bytes += size;
    if (bytes > MOST_MEBIBYTES << 20) {
      throw invalid("A statement may write at most " + MOST_MEBIBYTES + " MiB; split it");
    }
    memory.add(size);
    if (change instanceof Change.Put put && table.layout() == Layout.DENSE) {
      checkDeclaredType(table, put);
    }
    rows.computeIfAbsent(
            new RowId(table.id(), key), id -> new RowMutation(table, key, new ArrayList<>()))
        .changes()
        .add(change);
  }

  /** Counts the rows that a statement is about to visit, whether or not it changes them. */
  void visit(long count) {
    visits += count;
    Combinations.check(visits);
  }

  public List<RowMutation> all() {
    return List.copyOf(rows.values());
  }

  /** Gives its memory back before the call ends. */
  @Override
  public void close() {
    memory.close();
  }

  /** A family that was given column_metadata later has cells whose type is not that of "value". */
  private static void checkDeclaredType(Table table, Change.Put put) {
    try {
      table.validatorOf(put.name()).validate(put.value());
    } catch (InvalidValueException e) {
      throw invalid(
          "Invalid value for the declared column %s: %s"
              .formatted(table.comparator().format(put.name()), e.getMessage()));
    }
  }

  private static int nameSize(Bytes name) {
    if (name.isEmpty()) {
      throw invalid("Invalid empty value for the clustering column of a COMPACT STORAGE table");
    }
    if (name.length() > Cell.LONGEST_NAME) {
      throw invalid(
          "The clustering values, column name and element key take %d bytes, and the most is %d"
              .formatted(name.length(), Cell.LONGEST_NAME));
    }
    return name.length();
  }
}
