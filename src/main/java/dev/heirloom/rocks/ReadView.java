package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** A snapshot of the database, the buffers that lie over it, and one reading of the clock. */
final class ReadView implements AutoCloseable {
  private final Journal journal;
  private final long now;
  private final CallContext call = CallContext.current();
  private final LongConsumer memory;
  private final List<WriteBuffer> buffers;
  private final KeyScanner scanner;

  /** What is reserved for the large value that was read last. */
  private long reserved;

  private long detourNanos;

  /** A view that asks its call for the memory that large values take. */
  ReadView(Journal journal, long now) {
    this(journal, now, ReadView::askCall);
  }

  /** {@code memory} hears of bytes before they are taken, and negated when they are given back. */
  @SuppressWarnings("ReferenceEquality")
  ReadView(Journal journal, long now, LongConsumer memory) {
    this.journal = journal;
    this.now = now;
    this.memory = memory;
    // The snapshot may hold part of a fold only if the buffer of that fold lies over it.
    List<WriteBuffer> before = journal.buffers();
    KeyScanner snapshot = journal.database().scan();
    while (journal.buffers() != before) {
      snapshot.close();
      before = journal.buffers();
      snapshot = journal.database().scan();
    }
    this.buffers = before;
    this.scanner = snapshot;
  }

  RowView row(StoredRow row) {
    List<RowEdit> edits = List.of();
    for (WriteBuffer buffer : buffers) {
      RowEdit edit = buffer.editOf(row);
      if (!edit.isEmpty()) {
        edits = edits.isEmpty() ? List.of(edit) : List.of(edits.get(0), edit);
      }
    }
    return new RowView(this, row, edits);
  }

  /** The rows of a range in ring order, with those that have only deletions. */
  Cursor<StoredRow> rows(TableSpace table, KeyRange range) {
    Span span = Span.ofRows(Section.RUNS.in(table.space()), range);
    Cursor<Bytes> prefixes = new StoredPrefixes(span);
    for (WriteBuffer buffer : buffers) {
      prefixes = prefixes.merge(buffer.rowsIn(span), Bytes::compareTo, (a, b) -> a);
    }
    return prefixes.map(prefix -> new StoredRow(table, prefix));
  }

  long now() {
    return now;
  }

  Database database() {
    return journal.database();
  }

  KeyScanner scanner() {
    return scanner;
  }

  /** A caller that keeps a large value past the next one must account for it itself. */
  Bytes valueOf(StoredRow row, Entry entry) {
    if (!entry.isApart()) {
      return entry.value();
    }
    release();
    memory.accept(LargeValues.lengthOf(entry));
    reserved = LargeValues.lengthOf(entry);
    return LargeValues.read(row, entry, scanner);
  }

  void checkClient() {
    call.checkClient();
  }

  void noteDetour(long nanos) {
    detourNanos += nanos;
  }

  @Override
  public void close() {
    scanner.close();
    release();
    buffers.get(buffers.size() - 1).noteDetour(detourNanos);
    journal.foldSoonIfDue();
  }

  private void release() {
    if (reserved > 0) {
      memory.accept(-reserved);
      reserved = 0;
    }
  }

  private static void askCall(long bytes) {
    if (bytes > 0) {
      CallContext.current().reserve(bytes);
    } else {
      CallContext.current().release(-bytes);
    }
  }

  /** The key prefix of each stored row in a span. Others may move the scanner between two steps. */
  private final class StoredPrefixes implements Cursor<Bytes> {
    private final Span span;
    private @Nullable Bytes previous;

    StoredPrefixes(Span span) {
      this.span = span;
    }

    @Override
    public @Nullable Bytes next() {
      if (previous == null) {
        scanner.seek(span.from());
      } else if (scanner.isUnder(previous)
          && NameKey.inKey(scanner.key(), previous.length()).equals(NameKey.END)) {
        scanner.next();
      } else {
        scanner.seek(Span.under(previous).to());
      }
      if (!scanner.isValid() || scanner.key().compareTo(span.to()) >= 0) {
        return null;
      }
      previous = Keys.prefixOfRun(scanner.key());
      return previous;
    }
  }
}
