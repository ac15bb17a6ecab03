package dev.heirloom.store;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.family;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.TableOptions;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.type.ScalarType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Timestamps, expiry and atomicity. */
interface WriteContract {
  Subject subject();

  @Test
  default void aDeletionCoversLateWritesUpToItsOwnTimestamp() {
    Rows rows = subject().text();
    rows.write("late", new Change.DeleteSlice(Slice.ALL, 5));
    rows.write("late", rows.delete("c", 7), new Change.DeleteSlice(rows.slice("d", "e"), 8));

    rows.write("late", rows.put("a", "5", 5), rows.put("b", "6", 6), rows.put("c", "7", 7));
    rows.write("late", rows.put("d", "9", 9), rows.put("e", "8", 8), rows.put("f", "6", 6));

    assertThat(rows.read("late")).containsExactly("b=6", "d=9", "f=6");
  }

  @Test
  default void theGreaterValueAsSignedBytesWinsATie() {
    Rows rows = subject().rows(family("Raw", Layout.DENSE, "UTF8Type", ScalarType.BYTES));
    rows.write("tie", rows.put("a", "7f", 1), rows.put("b", "02", 1));
    rows.write("tie", rows.put("a", "80", 1), rows.put("b", "01", 1, 1_000));

    assertThat(rows.read("tie"))
        .isEqualTo(
            subject().has(Gap.OTHER_TIES) ? List.of("a=80", "b=01") : List.of("a=7f", "b=02"));
  }

  @Test
  default void everyTimestampIsKept() {
    Rows rows = subject().text();
    rows.write("extremes", rows.put("a", "", Long.MAX_VALUE), rows.put("b", "", -1));
    Change smallest = rows.put("c", "", Long.MIN_VALUE);

    assertThat(rows.cells("extremes", Selection.ALL))
        .extracting(Cell::timestamp)
        .containsExactly(Long.MAX_VALUE, -1L);
    if (subject().has(Gap.NO_SMALLEST_TIMESTAMP)) {
      assertRefused("timestamp", () -> rows.write("extremes", smallest));
    } else {
      rows.write("extremes", smallest);
      assertThat(rows.cells("extremes", rows.names("c")))
          .extracting(Cell::timestamp)
          .containsExactly(Long.MIN_VALUE);
    }
  }

  @Test
  default void anExpiredCellStillHidesOlderValues() {
    Rows rows = subject().text();
    long start = Instant.now().getEpochSecond();
    rows.write("expiry", rows.put("lasting", "x", 1, 1_000));
    rows.write("expiry", rows.put("brief", "x", 5, 1));
    long end = Instant.now().getEpochSecond();

    await().atMost(Duration.ofMinutes(1)).until(() -> rows.read("expiry").size() == 1);
    rows.write("expiry", rows.put("brief", "older", 4));

    assertThat(rows.read("expiry")).containsExactly("lasting=x");
    Cell lasting = rows.cells("expiry", Selection.ALL).get(0);
    assertThat(lasting.expiresAt()).isGreaterThanOrEqualTo(start + 1_000);
    if (subject().has(Gap.TTLS_COUNT_DOWN)) {
      assertThat(lasting.ttl()).isBetween(900, 999);
    } else {
      assertThat(lasting.ttl()).isEqualTo(1_000);
      assertThat(lasting.expiresAt()).isLessThanOrEqualTo(end + 1_000);
    }
  }

  @Test
  default void theTablesDefaultTtlIsTheCallersToApply() {
    Rows rows =
        subject().rows(family("Fleeting").withOptions(TableOptions.DEFAULTS.with("", 60, 600)));
    rows.write("k", rows.put("a", "x", 1));

    assertThat(rows.cells("k", Selection.ALL)).extracting(Cell::expiresAt).containsOnly(Cell.NEVER);
  }

  @ParameterizedTest
  @EnumSource
  default void oneWriteSpansRowsAndTablesAndMayRepeatARow(Atomicity atomicity) {
    Rows text = subject().text();
    Rows raw = subject().rows(family("Raw", Layout.DENSE, "UTF8Type", ScalarType.BYTES));
    String first = atomicity + "1";
    String second = atomicity + "2";

    subject()
        .store()
        .write(
            List.of(
                text.mutation(first, text.put("a", "1", 1), text.put("b", "1", 1)),
                raw.mutation(first, raw.put("a", "ff", 1)),
                text.mutation(second, text.put("a", "2", 1)),
                text.mutation("unchanged"),
                text.mutation(first, text.delete("b", 1), text.put("c", "3", 1))),
            atomicity,
            ONE);

    assertThat(text.read(first)).containsExactly("a=1", "c=3");
    assertThat(raw.read(first)).containsExactly("a=ff");
    assertThat(text.read(second)).containsExactly("a=2");
  }

  @Test
  default void readersSeeAllOfARowsMutationOrNoneOfIt() {
    Rows rows = subject().text();
    CompletableFuture<Void> writer =
        CompletableFuture.runAsync(
            () -> {
              for (int i = 0; i < 200; i++) {
                rows.write("isolated", rows.put("a", "" + i, i), rows.put("z", "" + i, i));
              }
            });

    do {
      List<Cell> cells = rows.cells("isolated", rows.names("a", "z"));
      assertThat(cells.size()).isIn(0, 2);
      assertThat(cells.stream().map(Cell::value).distinct()).hasSizeLessThan(2);
    } while (!writer.isDone());
    writer.join();
  }
}
