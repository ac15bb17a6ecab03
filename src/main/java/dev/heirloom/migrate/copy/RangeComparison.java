package dev.heirloom.migrate.copy;

import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.RowScan;
import dev.heirloom.client.ScannedRow;
import dev.heirloom.client.Slice;
import dev.heirloom.client.bulk.Messages;
import dev.heirloom.client.bulk.Retries;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Compares the rows of one scan with the other side, on one thread. Rows are looked up by key,
 * since the two sides may order them by different partitioners.
 */
record RangeComparison(ColumnFamily source, ColumnFamily target, Tally tally) {
  void compareWithTarget(UnaryOperator<RowScan> share) {
    for (ScannedRow row : Retries.paging(share.apply(source.scan()))) {
      tally.countRow();
      compare(row.key(), row, target.storedRow(row.key()).slice());
    }
  }

  void findExtraRows(UnaryOperator<RowScan> share) {
    for (ScannedRow row : Retries.paging(share.apply(target.scan()))) {
      Slice firstCell = source.storedRow(row.key()).slice().limit(1);
      if (Retries.call(firstCell::count) == 0) {
        compare(row.key(), List.of(), row);
      }
    }
  }

  private void compare(Bytes key, Iterable<Cell> sourceCells, Iterable<Cell> targetCells) {
    RowPairs.walk(
        sourceCells,
        targetCells,
        (parent, original, copy) -> {
          if (original != null) {
            tally.countCell(original.ttl());
          }
          String difference = difference(original, copy);
          if (difference != null) {
            Cell cell = Objects.requireNonNull(original != null ? original : copy);
            tally.countDifference(() -> path(key, parent, cell) + ": " + difference);
          }
        });
  }

  /** TTLs count down on some servers, so only their presence is compared. */
  private static @Nullable String difference(@Nullable Cell original, @Nullable Cell copy) {
    if (original == null || copy == null) {
      return original == null ? "only on the target" : "missing from the target";
    }
    if (!original.value().equals(copy.value())) {
      return contrast(
          "value",
          Messages.quote(original.valueType(), original.value()),
          Messages.quote(copy.valueType(), copy.value()));
    }
    if (original.timestamp() != copy.timestamp()) {
      return contrast("timestamp", original.timestamp(), copy.timestamp());
    }
    return (original.ttl() > 0) == (copy.ttl() > 0)
        ? null
        : contrast("TTL", original.ttl(), copy.ttl());
  }

  private static String contrast(String what, Object original, Object copy) {
    return "%s %s on the source, %s on the target".formatted(what, original, copy);
  }

  private String path(Bytes key, @Nullable Cell parent, Cell cell) {
    return "%s[%s]%s%s"
        .formatted(
            tally.family(),
            Messages.quote(source.definition().keyType(), key),
            parent == null ? "" : subscript(parent),
            subscript(cell));
  }

  private static String subscript(Cell cell) {
    return "[" + Messages.quote(cell.nameType(), cell.name()) + "]";
  }
}
