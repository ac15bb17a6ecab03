package dev.heirloom.rocks;

import static java.util.Objects.requireNonNull;

import dev.heirloom.model.KeyRange;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows one after another, each at one moment, and all at one reading of the clock. It holds
 * on to no buffer, and renews its snapshot between two rows, so a slow reader keeps little alive.
 */
final class ReadView implements AutoCloseable {
  private final Journal journal;
  private final long now;
  private final CallContext call = CallContext.current();
  private final LongConsumer memory;
  private @Nullable KeyScanner scanner;

  /** Which buffers lie over the scanner's snapshot. */
  private long generation = -1;

  /** What is reserved for the large value that was read last. */
  private long reserved;

  private long detourNanos;

  /** A view that asks its call for the memory that large values take. */
  ReadView(Journal journal, long now) {
    this(journal, now, ReadView::askCall);
  }

  /** {@code memory} hears of bytes before they are taken, and negated when they are given back. */
  ReadView(Journal journal, long now, LongConsumer memory) {
    this.journal = journal;
    this.now = now;
    this.memory = memory;
  }

  /** The result can be used until this view is asked for another row. */
  RowView row(StoredRow row) {
    List<RowEdit> edits = List.of();
    for (WriteBuffer buffer : catchUp()) {
      RowEdit edit = buffer.editOf(row);
      if (!edit.isEmpty()) {
        edits = edits.isEmpty() ? List.of(edit) : List.of(edits.get(0), edit);
      }
    }
    return new RowView(this, row, edits);
  }

  /** The rows of a range in ring order, with those that have only deletions. */
  Cursor<StoredRow> rows(TableSpace table, KeyRange range) {
    return new Prefixes(Span.ofRows(Section.RUNS.in(table.space()), range))
        .map(prefix -> new StoredRow(table, prefix));
  }

  long now() {
    return now;
  }

  Database database() {
    return journal.database();
  }

  KeyScanner scanner() {
    return requireNonNull(scanner);
  }

  /** A caller that keeps a large value past the next one must account for it itself. */
  Bytes valueOf(StoredRow row, Entry entry) {
    if (!entry.isApart()) {
      return entry.value();
    }
    release();
    memory.accept(LargeValues.lengthOf(entry));
    reserved = LargeValues.lengthOf(entry);
    return LargeValues.read(row, entry, scanner());
  }

  void checkClient() {
    call.checkClient();
  }

  void noteDetour(long nanos) {
    detourNanos += nanos;
  }

  @Override
  public void close() {
    closeScanner();
    release();
    journal.active().noteDetour(detourNanos);
    journal.foldSoonIfDue();
  }

  /**
   * The current buffers, with a snapshot to match. That may hold part of a fold only if the fold's
   * buffer lies over it, so it is taken again whenever a fold has begun or ended.
   */
  private List<WriteBuffer> catchUp() {
    while (true) {
      List<WriteBuffer> buffers = journal.buffers();
      long current = 2 * buffers.get(0).number() + buffers.size();
      if (current == generation) {
        return buffers;
      }
      closeScanner();
      scanner = journal.database().scan();
      generation = current;
    }
  }

  private void closeScanner() {
    if (scanner != null) {
      scanner.close();
    }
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

  /** The key prefix of each row in a span. Others may move the scanner between two steps. */
  private final class Prefixes implements Cursor<Bytes> {
    private final Span span;
    private @Nullable Bytes previous;

    /** The next buffered row or the span's end, and the generation in which that was looked up. */
    private Bytes buffered;

    private long bufferedIn = -1;

    Prefixes(Span span) {
      this.span = span;
      this.buffered = span.to();
    }

    @Override
    public @Nullable Bytes next() {
      List<WriteBuffer> buffers = catchUp();
      if (bufferedIn != generation || buffered.equals(previous)) {
        bufferedIn = generation;
        buffered = nextIn(buffers);
      }
      Bytes first = earlier(buffered, nextStored());
      if (first.equals(span.to())) {
        return null;
      }
      previous = first;
      return first;
    }

    private Bytes nextIn(List<WriteBuffer> buffers) {
      Bytes first = span.to();
      for (WriteBuffer buffer : buffers) {
        first = earlier(first, buffer.firstRowFrom(rest()));
      }
      return first;
    }

    private @Nullable Bytes nextStored() {
      KeyScanner keys = scanner();
      if (previous != null
          && keys.isUnder(previous)
          && NameKey.inKey(keys.key(), previous.length()).equals(NameKey.END)) {
        keys.next();
      } else {
        keys.seek(rest());
      }
      return keys.isValid() && keys.key().compareTo(span.to()) < 0
          ? Keys.prefixOfRun(keys.key())
          : null;
    }

    /** Where the rows that are still to come begin. */
    private Bytes rest() {
      return previous == null ? span.from() : Span.under(previous).to();
    }

    private static Bytes earlier(Bytes one, @Nullable Bytes other) {
      return other != null && other.compareTo(one) < 0 ? other : one;
    }
  }
}
