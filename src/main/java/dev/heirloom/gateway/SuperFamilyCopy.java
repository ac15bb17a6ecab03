package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import dev.heirloom.gateway.DefinitionComment.Move;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a super family's new table equal to its old one, while gateways write to both. It reads and
 * writes at ALL, and writes only what differs, so it may be stopped and run again at any point.
 */
final class SuperFamilyCopy {
  private static final int WORKERS = 8;
  private static final int ROWS_AT_A_TIME = 256;
  private static final int CELLS_AT_A_TIME = 500;
  private static final long BYTES_AT_A_TIME = 2 << 20;
  private static final int ATTEMPTS_PER_ROW = 5;

  /** Longer than a replica takes between the two tables of one write. */
  private static final Duration SECOND_LOOK = Duration.ofMillis(100);

  private final SchemaEditor editor;
  private final FamilyMapping source;
  private final FamilyMapping target;
  private final Comparator<Bytes> nameOrder;

  /** How many rows a pass looked at, and how many cells it had to write. */
  record Pass(long rows, long written) {}

  /** One name's cell in each table. Its TTL counts down, so only whether it has one is compared. */
  private record Pair(Bytes name, @Nullable Cell old, @Nullable Cell copy) {
    long bytes() {
      return (long) name.length()
          + (old == null ? 0 : old.value().length())
          + (copy == null ? 0 : copy.value().length());
    }
  }

  SuperFamilyCopy(SchemaEditor editor, FamilyMapping source, FamilyMapping target) {
    this.editor = editor;
    this.source = source;
    this.target = target;
    nameOrder = source.table().comparator();
  }

  /** Writes what the new table lacks. */
  Pass copy(LongConsumer rowsDone) {
    return eachRow(
        editor.allKeys(source),
        rowsDone,
        (key, differences) -> differences.stream().filter(pair -> pair.old != null).toList());
  }

  /**
   * Compares all rows of both tables, and mends the differences that are not just a write under
   * way.
   */
  Pass verify(LongConsumer rowsDone) {
    Cursor<Bytes> keys =
        editor
            .allKeys(source)
            .merge(
                editor.allKeys(target),
                Comparator.comparing(key -> Position.of(key, editor.partitioner())),
                (key, same) -> key);
    return eachRow(keys, rowsDone, this::lasting);
  }

  private List<Pair> lasting(Bytes key, List<Pair> differences) {
    ClusterSession.pause(SECOND_LOOK);
    Map<Bytes, Pair> earlier = new TreeMap<>(nameOrder);
    differences.forEach(pair -> earlier.put(pair.name, pair));
    return differences(key, Selection.names(earlier.keySet(), source.table().comparator()))
        .filter(
            now -> {
              Pair before = requireNonNull(earlier.get(now.name));
              return isSame(before.old, now.old) && isSame(before.copy, now.copy);
            })
        .toList();
  }

  private Pass eachRow(
      Cursor<Bytes> keys, LongConsumer rowsDone, BiFunction<Bytes, List<Pair>, List<Pair>> toMend) {
    ExecutorService workers = Executors.newFixedThreadPool(WORKERS);
    long rows = 0;
    long written = 0;
    try {
      List<CompletableFuture<Long>> running = new ArrayList<>();
      while (keys.feed(
              key ->
                  running.add(
                      CompletableFuture.supplyAsync(() -> mendPatiently(key, toMend), workers)),
              ROWS_AT_A_TIME)
          > 0) {
        written += running.stream().mapToLong(CompletableFuture::join).sum();
        rows += running.size();
        running.clear();
        rowsDone.accept(rows);
      }
      return new Pass(rows, written);
    } catch (CompletionException e) {
      throw e.getCause() instanceof RequestException failure ? failure : e;
    } finally {
      workers.shutdownNow();
    }
  }

  private long mendPatiently(Bytes key, BiFunction<Bytes, List<Pair>, List<Pair>> toMend) {
    long written = 0;
    for (int attempt = 1; ; attempt++) {
      try {
        Cursor<Pair> differences = differences(key, Selection.ALL);
        for (List<Pair> some = take(differences); !some.isEmpty(); some = take(differences)) {
          List<Pair> chosen = toMend.apply(key, some);
          written += chosen.size();
          write(key, chosen);
        }
        return written;
      } catch (RequestException e) {
        if (e.kind() != RequestException.Kind.TIMED_OUT || attempt == ATTEMPTS_PER_ROW) {
          throw e;
        }
        ClusterSession.pause(Duration.ofSeconds(attempt));
      }
    }
  }

  private static List<Pair> take(Cursor<Pair> differences) {
    List<Pair> some = new ArrayList<>();
    long bytes = 0;
    for (Pair pair;
        some.size() < CELLS_AT_A_TIME
            && bytes < BYTES_AT_A_TIME
            && (pair = differences.next()) != null; ) {
      some.add(pair);
      bytes += pair.bytes();
    }
    return some;
  }

  private Cursor<Pair> differences(Bytes key, Selection selection) {
    return read(source, key, selection)
        .map(cell -> new Pair(cell.name(), cell, null))
        .merge(
            read(target, key, selection).map(cell -> new Pair(cell.name(), null, cell)),
            Comparator.comparing(Pair::name, nameOrder),
            (left, right) -> new Pair(left.name, left.old, right.copy))
        .filter(pair -> !isSame(pair.old, pair.copy));
  }

  private Cursor<Cell> read(FamilyMapping family, Bytes key, Selection selection) {
    return new CellReader(editor.cluster(), family, selection, Consistency.ALL).start(key);
  }

  private boolean isSame(@Nullable Cell a, @Nullable Cell b) {
    if (a == null || b == null) {
      return a == null && b == null;
    }
    return a.value().equals(b.value())
        && (source.table().isCounter()
            || (a.timestamp() == b.timestamp() && (a.ttl() == 0) == (b.ttl() == 0)));
  }

  private void write(Bytes key, List<Pair> differences) {
    if (differences.isEmpty()) {
      return;
    }
    // Once the family has moved, the old table is out of date and must not be copied from.
    if (editor
        .catalog()
        .confirmed()
        .successor(source.table())
        .filter(now -> now.definition().move() == Move.COPYING)
        .isEmpty()) {
      throw invalid(source.table() + " was moved or dropped by someone else meanwhile");
    }
    boolean counters = source.table().isCounter();
    List<CqlBuilder> statements =
        new RowStatements(target, key, !counters)
            .of(differences.stream().map(this::mending).toList());
    editor
        .cluster()
        .execute(
            Batches.of(
                    editor.cluster(),
                    counters ? DefaultBatchType.COUNTER : DefaultBatchType.UNLOGGED,
                    statements)
                .setConsistencyLevel(DriverValues.level(Consistency.ALL))
                .setIdempotent(!counters));
  }

  /**
   * A cell that only the new table has came too late for a deletion that only the old one knows.
   */
  private Change mending(Pair pair) {
    if (pair.old == null) {
      return new Change.Delete(pair.name, requireNonNull(pair.copy).timestamp());
    }
    return source.table().isCounter()
        ? new Change.Increment(
            pair.name,
            pair.old.value().getLong(0) - (pair.copy == null ? 0 : pair.copy.value().getLong(0)))
        : RowStatements.putOf(pair.old);
  }
}
