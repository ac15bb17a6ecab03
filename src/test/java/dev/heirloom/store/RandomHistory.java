package dev.heirloom.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes seeded changes to a row, and checks random reads against a sorted map. */
public final class RandomHistory {
  private static final int STEPS = 40;
  private static final int READS_PER_STEP = 4;
  private static final String KEY = "history";

  private final Rows rows;
  private final DataType comparator;
  private final Random random = new Random(1);
  private final NavigableMap<Bytes, Cell> newest;
  private final List<Change.DeleteSlice> deletions = new ArrayList<>();

  public RandomHistory(Rows rows) {
    this.rows = rows;
    comparator = rows.table().comparator();
    newest = new TreeMap<>(comparator);
  }

  public void check() {
    int cellsSeen = 0;
    for (int step = 0; step < STEPS; step++) {
      long now = step;
      List<Change> changes = some(6, () -> change(now + random.nextInt(-4, 3)));
      rows.write(KEY, changes.toArray(Change[]::new));
      changes.forEach(this::remember);
      for (int i = 0; i < READS_PER_STEP; i++) {
        Selection selection = i == 0 ? Selection.ALL : selection();
        List<Cell> expected = expected(selection);
        assertThat(rows.cells(KEY, selection))
            .as("%s after %s", selection, changes)
            .isEqualTo(expected);
        cellsSeen += expected.size();
      }
    }
    assertThat(cellsSeen).as("cells that the reads came upon").isGreaterThan(STEPS);
  }

  private Change change(long timestamp) {
    int choice = random.nextInt(100);
    if (choice < 84) {
      // ASCII, on which the stores break ties alike.
      return new Change.Put(name(), Bytes.ofUtf8(pick("", "x", "y", "xx")), timestamp, 0);
    }
    if (choice < 92) {
      return new Change.Delete(name(), timestamp);
    }
    return new Change.DeleteSlice(slice(), timestamp);
  }

  private void remember(Change change) {
    if (change instanceof Change.Put put) {
      newest.merge(
          put.name(), new Cell(put.name(), put.value(), put.timestamp()), RandomHistory::winner);
    } else if (change instanceof Change.Delete delete) {
      deletions.add(new Change.DeleteSlice(Slice.only(delete.name()), delete.timestamp()));
    } else {
      deletions.add((Change.DeleteSlice) change);
    }
  }

  private static Cell winner(Cell a, Cell b) {
    int order = Long.compare(a.timestamp(), b.timestamp());
    return (order == 0 ? a.value().compareSigned(b.value()) : order) >= 0 ? a : b;
  }

  private List<Cell> expected(Selection selection) {
    return (selection.reversed() ? newest.descendingMap() : newest)
        .values().stream()
            .filter(cell -> selection.slices().stream().anyMatch(slice -> holds(slice, cell)))
            .filter(cell -> deletions.stream().noneMatch(deletion -> covers(deletion, cell)))
            .limit(selection.limit())
            .toList();
  }

  private boolean covers(Change.DeleteSlice deletion, Cell cell) {
    return deletion.timestamp() >= cell.timestamp() && holds(deletion.slice(), cell);
  }

  private boolean holds(Slice slice, Cell cell) {
    return slice.contains(cell.name(), comparator);
  }

  private Selection selection() {
    Selection selection =
        random.nextInt(4) == 0
            ? Selection.names(some(8, this::name), comparator)
            : Selection.union(some(2, this::slice), comparator);
    return selection
        .withReversed(random.nextBoolean())
        .withLimit(pick(1, 3, Selection.NO_LIMIT, Selection.NO_LIMIT));
  }

  private Slice slice() {
    Bytes first = random.nextInt(6) == 0 ? null : value(comparator, true);
    Bytes last = random.nextInt(6) == 0 ? null : value(comparator, true);
    Slice slice = new Slice(first, last);
    return slice.isInverted(comparator) ? new Slice(last, first) : slice;
  }

  private Bytes name() {
    return rows.table().layout() == Layout.SUPER
        ? Composite.of(rows.table().nameTypes().stream().map(type -> value(type, false)).toList())
            .encode()
        : value(comparator, false);
  }

  /** From a small stock, so that changes and reads keep meeting. */
  private Bytes value(DataType type, boolean isBound) {
    int end = isBound ? random.nextInt(-1, 2) : Composite.EXACT;
    if (type.unreversed() instanceof CompositeType composite) {
      List<DataType> types = composite.types();
      return Composite.of(
              types.subList(0, random.nextInt(types.size()) + 1).stream()
                  .map(component -> value(component, false))
                  .toList())
          .withEnd(end)
          .encode();
    }
    if (type instanceof DynamicCompositeType dynamic) {
      List<DynamicCompositeType.Component> components = new ArrayList<>();
      for (int left = random.nextInt(2); left >= 0; left--) {
        char alias = pick(dynamic.aliases().keySet().toArray(Character[]::new));
        DataType aliased = dynamic.aliases().get(alias);
        components.add(
            new DynamicCompositeType.Component(
                "" + alias, aliased, value(aliased, false), left == 0 ? end : Composite.EXACT));
      }
      return dynamic.encode(components);
    }
    return scalar((ScalarType) type.unreversed());
  }

  private Bytes scalar(ScalarType type) {
    return switch (type) {
      case UTF8 -> Bytes.ofUtf8(pick("a", "ab", "b", "é"));
      case INT32 -> Bytes.ofInt(pick(-1, 0, 256));
      case LONG, DATE -> Bytes.ofLong(pick(Long.MIN_VALUE, -1L, 0L, 1L << 40));
      case TIME_UUID ->
          Bytes.ofHex(
              pick("00000001", "80000000")
                  + pick("0000", "8001")
                  + "11e3"
                  + pick("80", "7f")
                  + "00".repeat(7));
      default -> throw new IllegalArgumentException("No stock of " + type);
    };
  }

  private <T> List<T> some(int most, Supplier<T> item) {
    return Stream.generate(item).limit(random.nextInt(most) + 1).toList();
  }

  @SafeVarargs
  private <T> T pick(T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
