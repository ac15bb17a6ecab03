package dev.heirloom.store;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.family;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.ScalarType;
import java.time.InstantSource;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Counters. */
interface CounterContract {
  Subject subject();

  @Test
  default void incrementsAddUpAndWrapRound() {
    Rows rows = subject().counters();
    rows.write("sums", rows.add("a", 5), rows.add("a", -7), rows.add("b", Long.MAX_VALUE));
    rows.write("sums", rows.add("b", 1), rows.add("zero", 0));

    assertThat(rows.read("sums")).containsExactly("a=-2", "b=" + Long.MIN_VALUE, "zero=0");
  }

  @Test
  default void concurrentIncrementsAreAllCounted() throws Exception {
    Rows rows = subject().counters();

    Contenders.run(
        4,
        thread -> {
          for (int i = 0; i < 50; i++) {
            rows.write("busy", rows.add("n", 1));
          }
          return null;
        });

    assertThat(rows.read("busy")).containsExactly("n=200");
  }

  @Test
  default void aDeletedCounterStaysDeleted() {
    Rows rows = subject().counters();
    rows.write("deleted", rows.add("a", 1), rows.add("b", 2));

    rows.write("deleted", rows.delete("a", soon()));
    rows.write("deleted", rows.add("a", 1));

    assertThat(rows.read("deleted")).containsExactly("b=2");
  }

  @Test
  default void superCountersAreDeletedBySuperColumnAndByRow() {
    Rows rows =
        subject()
            .rows(
                family(
                    "SuperCounters",
                    Layout.SUPER,
                    "CompositeType(UTF8Type,LongType)",
                    ScalarType.COUNTER));
    rows.write("k", rows.add("a:1", 1), rows.add("a:2", 2), rows.add("b:1", 3), rows.add("c:1", 4));

    rows.write("k", new Change.DeleteSlice(Slice.under(Composite.of(Bytes.ofUtf8("b"))), soon()));
    assertThat(rows.read("k", Selection.ALL.withReversed(true)))
        .containsExactly("c:1=4", "a:2=2", "a:1=1");

    rows.write("k", new Change.DeleteSlice(Slice.ALL, soon()));
    assertThat(rows.read("k")).isEmpty();
  }

  @Test
  default void countersAndOtherCellsShareAWrite() {
    Rows counters = subject().counters();
    Rows text = subject().text();
    Store store = subject().store();
    List<RowMutation> both =
        List.of(
            counters.mutation("mixed", counters.add("n", 1)),
            text.mutation("mixed", text.put("a", "x", 1)));

    store.write(both, Atomicity.EACH_ROW, ONE);
    assertThat(text.read("mixed")).containsExactly("a=x");

    if (subject().has(Gap.NO_ATOMIC_COUNTERS)) {
      assertRefused("atomically", () -> store.write(both, Atomicity.ALL_ROWS, ONE));
      assertThat(counters.read("mixed")).containsExactly("n=1");
    } else {
      store.write(both, Atomicity.ALL_ROWS, ONE);
      assertThat(counters.read("mixed")).containsExactly("n=2");
    }
  }

  /** A store stamps increments by its own clock, which may run a little ahead. */
  private static long soon() {
    return new Timestamps(InstantSource.system()).next() + 1_000_000;
  }
}
