package dev.heirloom.store;

import static dev.heirloom.store.Subject.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.store.Store.CasResult;
import dev.heirloom.type.Bytes;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Compare-and-set. */
interface ConditionContract {
  Subject subject();

  @Test
  default void appliesAtTheStoresTimeWhenTheCellsAreAsExpected() {
    Rows rows = subject().text();
    rows.write("holds", rows.put("a", "1", 1), rows.put("b", "", 1), rows.put("other", "x", 1));
    long start = Instant.now().getEpochSecond() * 1_000_000;

    CasResult result =
        rows.cas("holds", rows.expecting("a=1", "b="), rows.put("a", "2", 0), rows.delete("b", 0));

    assertThat(result.applied()).isTrue();
    assertThat(rows.read("holds")).containsExactly("a=2", "other=x");
    assertThat(rows.cells("holds", Selection.ALL).get(0).timestamp()).isGreaterThanOrEqualTo(start);
  }

  @Test
  default void otherwiseReturnsTheCellsWithTheirTimestamps() {
    Rows rows = subject().text();
    rows.write("fails", rows.put("a", "1", 7), rows.put("other", "x", 1));

    CasResult result = rows.cas("fails", rows.expecting("a=1", "b=2"), rows.put("a", "2", 0));

    assertThat(result)
        .isEqualTo(new CasResult(false, List.of(new Cell(rows.name("a"), Bytes.ofUtf8("1"), 7))));
    assertThat(rows.read("fails")).containsExactly("a=1", "other=x");
  }

  @Test
  default void mayExpectACellToBeAbsent() {
    Rows rows = subject().text();
    Condition noOwner = new Condition(rows.names("owner"), List.of());

    assertThat(rows.cas("claim", noOwner, rows.put("owner", "ann", 0)).applied()).isTrue();
    assertThat(rows.show(rows.cas("claim", noOwner, rows.put("owner", "bob", 0)).current()))
        .containsExactly("owner=ann");
  }

  @Test
  default void aRowIsAbsentOnceItsCellsAreDeleted() {
    Rows rows = subject().text();
    rows.write("absent", rows.put("b", "1", 1), rows.put("c", "2", 1));

    assertThat(rows.show(rows.cas("absent", Rows.NO_ROW, rows.put("a", "x", 0)).current()))
        .containsExactly("b=1");
    rows.write("absent", new Change.DeleteSlice(Slice.ALL, 1));
    assertThat(rows.cas("absent", Rows.NO_ROW, rows.put("a", "x", 0)).applied()).isTrue();

    assertThat(rows.read("absent")).containsExactly("a=x");
  }

  @Test
  default void ofThoseWhoCreateARowWithDifferentCellsOneWins() throws Exception {
    Rows rows = subject().text();
    for (int round = 0; round < 5; round++) {
      String key = "race" + round;

      List<Boolean> won =
          Contenders.run(
              4, thread -> wins(rows, key, Rows.NO_ROW, rows.put("by" + thread, "x", 0)));

      assertThat(rows.read(key)).hasSize(1);
      assertThat(Collections.frequency(won, true)).isLessThanOrEqualTo(1);
    }
  }

  @Test
  default void ofThoseWhoReplaceOneValueOneWins() throws Exception {
    Rows rows = subject().text();
    rows.write("replace", rows.put("owner", "nobody", 1));
    Condition free = rows.expecting("owner=nobody");

    Contenders.run(
        4,
        thread ->
            wins(
                rows, "replace", free, rows.put("owner", "x", 0), rows.put("by" + thread, "x", 0)));

    assertThat(rows.read("replace")).hasSize(2).endsWith("owner=x");
  }

  @Test
  default void cqlConditionsCoverASliceAndDeleteJustBeforeTheyWrite() {
    Rows rows = subject().text();
    rows.write("cql", rows.put("a", "old", 1));
    Condition nothingLater = new Condition(Selection.of(rows.slice("b", "")), List.of());
    Change[] replacement = {new Change.DeleteSlice(Slice.ALL, -1), rows.put("b", "new", 0)};

    if (subject().has(Gap.ONLY_THRIFT_CONDITIONS)) {
      assertRefused("range of cells", () -> rows.cas("cql", nothingLater, rows.put("b", "", 0)));
      assertRefused("one timestamp", () -> rows.cas("cql", rows.expecting("a=old"), replacement));
    } else {
      assertThat(rows.cas("cql", nothingLater, replacement).applied()).isTrue();
      assertThat(rows.read("cql")).containsExactly("b=new");
    }
  }

  /** Under contention Paxos may time out, and the write may then have happened or not. */
  private static boolean wins(Rows rows, String key, Condition condition, Change... changes) {
    while (true) {
      try {
        return rows.cas(key, condition, changes).applied();
      } catch (RequestException e) {
        assertThat(e.kind()).isEqualTo(RequestException.Kind.TIMED_OUT);
      }
    }
  }
}
