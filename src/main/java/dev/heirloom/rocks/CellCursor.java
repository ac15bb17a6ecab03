package dev.heirloom.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.store.Cursor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The live cells among some entries, up to a limit. */
final class CellCursor implements Cursor<Cell> {
  private final RowView view;
  private final Cursor<Entry> entries;
  private final long now;
  private int remaining;

  CellCursor(RowView view, Cursor<Entry> entries, int limit, long now) {
    this.view = view;
    this.entries = entries;
    this.remaining = limit;
    this.now = now;
  }

  @Override
  public @Nullable Cell next() {
    while (remaining > 0) {
      Entry entry = entries.next();
      if (entry == null) {
        break;
      }
      if (entry.isLiveAt(now)) {
        remaining--;
        return view.cellOf(entry);
      }
      view.noteHidden(entry);
    }
    return null;
  }

  @Override
  public int feed(Consumer<Cell> receiver, int most) {
    if (!(entries instanceof RunCursor runs)) {
      return Cursor.super.feed(receiver, most);
    }
    int fed = runs.feedLive(receiver, Math.min(most, remaining), now);
    remaining -= fed;
    return fed;
  }
}
