package dev.heirloom.store;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.model.Filter.Operator.EQ;
import static dev.heirloom.model.Filter.Operator.GT;
import static dev.heirloom.model.Filter.Operator.LTE;
import static dev.heirloom.store.Subject.column;
import static dev.heirloom.store.Subject.family;
import static dev.heirloom.store.Subject.index;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.Filter;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Ranges of rows, filters, indexes and splits. */
interface ScanContract {
  Subject subject();

  @Test
  default void rowsComeInRingOrder() {
    assertThat(ring().keys(KeyRange.ALL)).isEqualTo(ringKeys());
  }

  @Test
  default void aRangeOfKeysIncludesBothEnds() {
    List<String> keys = ringKeys();

    assertThat(ring().keys(new KeyRange(positionOf(keys.get(10)), positionOf(keys.get(20)))))
        .isEqualTo(keys.subList(10, 21));
    assertThat(ring().keys(new KeyRange(positionOf(keys.get(7)), positionOf(keys.get(7)))))
        .containsExactly(keys.get(7));
  }

  @Test
  default void aRangeOfTokensLeavesOutItsStart() {
    List<String> keys = ringKeys();
    Token tenth = positionOf(keys.get(10)).token();
    Token twentieth = positionOf(keys.get(20)).token();

    assertThat(keysBetween(tenth, twentieth)).isEqualTo(keys.subList(11, 21));
    assertThat(keysBetween(Token.MINIMUM, tenth)).isEqualTo(keys.subList(0, 11));
    assertThat(keysBetween(twentieth, tenth)).hasSize(keys.size() - 10).endsWith(keys.get(10));
    assertThat(ring().keys(new KeyRange(Position.before(tenth), Position.before(twentieth))))
        .isEqualTo(keys.subList(10, 20));
    assertThat(ring().keys(new KeyRange(KeyRange.ALL.first(), KeyRange.ALL.first()))).isEmpty();
  }

  @Test
  default void eachRowBringsItsSelectionEvenIfThatIsEmpty() {
    Rows rows = ring();
    KeyRange three = new KeyRange(KeyRange.ALL.first(), positionOf(ringKeys().get(2)));

    assertThat(cellsOf(rows, three, Selection.ALL.withReversed(true).withLimit(1)))
        .containsExactly("[b=2]", "[b=2]", "[b=2]");
    assertThat(cellsOf(rows, three, rows.names("absent"))).containsExactly("[]", "[]", "[]");
  }

  @Test
  default void splitsCoverARangeOnce() {
    Token start = positionOf(ringKeys().get(200)).token();
    for (Token end : List.of(start, Token.MINIMUM, positionOf(ringKeys().get(100)).token())) {
      List<Ring.Split> splits = subject().store().ring().split(ring().table(), start, end, 50);

      assertThat(splits.get(0).start()).isEqualTo(start);
      assertThat(splits.get(splits.size() - 1).end()).isEqualTo(end);
      assertThat(splits.stream().flatMap(split -> keysBetween(split.start(), split.end()).stream()))
          .isEqualTo(keysBetween(start, end));
    }
  }

  @Test
  default void filtersNeedNoIndex() {
    Rows rows = people("Unindexed");

    assertThat(rows.keys(KeyRange.ALL, rows.filter("age", GT, "-1")))
        .containsExactlyInAnyOrder("ann", "bob");
    assertThat(rows.keys(KeyRange.ALL, rows.filter("age", LTE, "30"), inUtah(rows)))
        .containsExactlyInAnyOrder("ann", "cat");
  }

  @Test
  default void anIndexAddedLaterFindsOldRowsAndFollowsChanges() {
    Table table = people("Indexed").table();
    Rows rows = subject().alter(table.withIndexes(List.of(index("by_state", "state"))));
    assertThat(rows.keys(KeyRange.ALL, inUtah(rows))).isEqualTo(inRingOrder("ann", "cat", "dan"));
    assertThat(rows.keys(KeyRange.ALL, inUtah(rows), rows.filter("age", GT, "0")))
        .containsExactly("ann");

    assertThat(rows.cas("eve", Rows.NO_ROW, rows.put("state", "WA", 0)).applied()).isTrue();
    assertThat(rows.keys(KeyRange.ALL, rows.filter("state", EQ, "WA"))).containsExactly("eve");

    rows.write("ann", rows.put("state", "", 2));
    rows.write("bob", rows.put("state", "UT", 2));
    rows.write("cat", rows.put("state", "TX", 0));
    rows.write("dan", new Change.DeleteSlice(Slice.ALL, 2));

    List<String> now = inRingOrder("bob", "cat");
    assertThat(rows.keys(KeyRange.ALL, inUtah(rows))).isEqualTo(now);
    assertThat(rows.keys(new KeyRange(positionOf(now.get(1)), null), inUtah(rows)))
        .containsExactly(now.get(1));
    assertThat(rows.keys(KeyRange.ALL, rows.filter("state", EQ, ""))).containsExactly("ann");
    assertThat(subject().alter(table).keys(KeyRange.ALL, inUtah(rows))).isEqualTo(now);
  }

  @Test
  default void aLookUpFindsEveryMatchInRingOrderAndWithinItsRange() {
    Table table = people("LookedUp").table().withIndexes(List.of(index("looked_up", "state")));
    Rows rows = subject().alter(table);
    rows.write("bob", rows.put("state", "UT", 2));
    rows.write("eve", rows.put("state", "WA", 2));
    List<String> all = inRingOrder("ann", "bob", "cat", "dan");

    assertThat(hitsInUtah(rows, KeyRange.ALL)).isEqualTo(all);
    assertThat(hitsInUtah(rows, new KeyRange(positionOf(all.get(1)), positionOf(all.get(2)))))
        .isEqualTo(all.subList(1, 3));
  }

  private static List<String> hitsInUtah(Rows rows, KeyRange range) {
    List<IndexLookup.Hit> hits =
        rows.store()
            .lookUp(rows.table(), rows.table().indexes().get(0), Bytes.ofUtf8("UT"), range, ONE)
            .toList();
    assertThat(hits).allMatch(hit -> hit.cellName().equals(rows.name("state")));
    return hits.stream().map(hit -> hit.key().toUtf8()).toList();
  }

  private Rows people(String name) {
    Rows rows =
        subject()
            .rows(
                family(name, Layout.STATIC, "UTF8Type", ScalarType.UTF8)
                    .withColumns(
                        List.of(column("age", ScalarType.LONG), column("state", ScalarType.UTF8))));
    rows.write("ann", rows.put("age", "30", 1), rows.put("state", "UT", 1));
    rows.write("bob", rows.put("age", "40", 1), rows.put("born", "UT", 1));
    rows.write("cat", rows.put("age", "-5", 1), rows.put("state", "UT", 1));
    rows.write("dan", rows.put("state", "UT", 1));
    return rows;
  }

  private static Filter inUtah(Rows rows) {
    return rows.filter("state", EQ, "UT");
  }

  private Rows ring() {
    Rows rows = subject().rows(family("Ring"));
    if (rows.read("é0").isEmpty()) {
      subject()
          .store()
          .write(
              ringKeys().stream()
                  .map(key -> rows.mutation(key, rows.put("a", "1", 1), rows.put("b", "2", 1)))
                  .toList(),
              Store.Atomicity.EACH_ROW,
              ONE);
    }
    return rows;
  }

  private List<String> ringKeys() {
    return inRingOrder(IntStream.range(0, 250).mapToObj(i -> "é" + i).toArray(String[]::new));
  }

  private List<String> inRingOrder(String... keys) {
    return List.of(keys).stream().sorted(Comparator.comparing(this::positionOf)).toList();
  }

  private Position positionOf(String key) {
    return Position.of(Bytes.ofUtf8(key), subject().store().ring().partitioner());
  }

  private List<String> keysBetween(Token start, Token end) {
    Rows rows = ring();
    return KeyRange.between(start, end).stream()
        .flatMap(range -> rows.keys(range).stream())
        .toList();
  }

  private List<String> cellsOf(Rows rows, KeyRange range, Selection selection) {
    return subject()
        .store()
        .scan(rows.table(), range, List.of(), selection, ONE)
        .map(row -> rows.show(row.cells().toList()).toString())
        .toList();
  }
}
