package dev.heirloom.rocks;

import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.type.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Moves one buffer's writes into the database, in key order. Readers lay the buffer over the
 * database meanwhile, and a crash replays it, so a fold need not be atomic.
 *
 * <p>No row may hold up the others. What cannot be done now is left over for the next buffer: the
 * rest of a long deletion, and all of a row that cannot be read.
 */
final class Fold {
  /** The log position up to which all is folded, and then the record of what was left over. */
  private static final Bytes PROGRESS = Section.FOLD_PROGRESS.in(Keys.SCHEMA_SPACE);

  private final EditSession session;
  private final BooleanSupplier othersWait;
  private final long began = System.nanoTime();
  private final LogRecord leftOver = LogRecord.ofRows(0);
  private final Map<Integer, RuntimeException> failures = new HashMap<>();
  private boolean deletionsGoOn;

  /**
   * What a fold left over.
   *
   * @param rows the payload of a {@link LogRecord}
   * @param failures why rows could not be read, by their table's space
   */
  record Remainder(Bytes rows, boolean deletionsGoOn, Map<Integer, RuntimeException> failures) {
    static final Remainder NONE = new Remainder(LogRecord.ofRows(0).payload(), false, Map.of());

    boolean isEmpty() {
      return rows.equals(NONE.rows);
    }
  }

  Fold(EditSession session, BooleanSupplier othersWait) {
    this.session = session;
    this.othersWait = othersWait;
  }

  /** How much of the log the database holds. One that is new, or of format 1, has no position. */
  static OptionalLong positionIn(Database database) {
    Bytes progress = database.get(PROGRESS);
    return progress == null ? OptionalLong.empty() : OptionalLong.of(progress.getLong(0));
  }

  static Remainder remainderIn(Database database) {
    Bytes progress = database.get(PROGRESS);
    return progress == null
        ? Remainder.NONE
        : new Remainder(progress.slice(Long.BYTES, progress.length()), false, Map.of());
  }

  /** Folds a buffer that holds the log up to {@code position}. */
  Remainder apply(WriteBuffer buffer, long position, IntFunction<@Nullable TableSpace> tables) {
    buffer.forEachRow(tables, this::apply);
    session.batch().put(PROGRESS, Keys.join(Bytes.ofLong(position), leftOver.payload()));
    session.refresh();
    return new Remainder(leftOver.payload(), deletionsGoOn, failures);
  }

  private void apply(StoredRow row, RowEdit edit) {
    try {
      Tombstones unfinished = edit.tombstones();
      if (!unfinished.isEmpty()) {
        unfinished = session.edit(row).delete(unfinished, this::mustStop);
      }
      if (!edit.entries().isEmpty()) {
        session.edit(row).write(edit.entries());
      }
      if (!unfinished.isEmpty()) {
        leftOver.add(row, new RowEdit(List.of(), unfinished));
        deletionsGoOn = true;
      }
    } catch (RuntimeException e) {
      // If it is writing that fails, this fails too, and ends the fold.
      session.abandonStep();
      leftOver.add(row, edit);
      failures.putIfAbsent(row.table().space(), e);
    }
  }

  private boolean mustStop() {
    return System.nanoTime() - began > session.portions().leastForDeletions().toNanos()
        && othersWait.getAsBoolean();
  }
}
