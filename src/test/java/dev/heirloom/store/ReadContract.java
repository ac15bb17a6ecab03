package dev.heirloom.store;

import static dev.heirloom.model.Consistency.ONE;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.family;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Slices, names, order and limits. */
interface ReadContract {
  Subject subject();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Longs         | DENSE | LongType
          Dates         | DENSE | ReversedType(DateType)
          Uuids         | DENSE | TimeUUIDType
          Composites    | DENSE | CompositeType(UTF8Type,ReversedType(Int32Type),DateType)
          Backwards     | DENSE | ReversedType(CompositeType(Int32Type,UTF8Type))
          Dynamics      | DENSE | DynamicCompositeType(s=>UTF8Type,L=>ReversedType(LongType))
          Supers        | SUPER | CompositeType(ReversedType(UTF8Type),LongType)
          NestedSupers  | SUPER | CompositeType(CompositeType(UTF8Type,LongType),ReversedType(DateType))
          """)
  default void agreesWithAModelOverARandomHistory(String name, Layout layout, String comparator) {
    new RandomHistory(subject().rows(family(name, layout, comparator, ScalarType.UTF8))).check();
  }

  @Test
  default void aRowThatWasNeverWrittenHasNoCells() {
    assertThat(subject().text().read("never written")).isEmpty();
  }

  @Test
  default void theLimitCountsOnlyLiveCells() {
    Rows rows = subject().text();
    rows.write("limit", rows.put("a", "", 1), rows.put("b", "2", 1), rows.put("c", "3", 1));
    rows.write("limit", rows.put("d", "4", 1), rows.delete("b", 2));

    assertThat(rows.read("limit", Selection.ALL.withLimit(2))).containsExactly("a=", "c=3");
    assertThat(rows.read("limit", Selection.ALL.withLimit(0))).isEmpty();
  }

  @Test
  default void aWideRowIsReadWholeBothWays() {
    Rows rows = subject().text();
    List<String> names = IntStream.range(10_000, 14_500).mapToObj(Integer::toString).toList();
    rows.write("wide", names.stream().map(name -> rows.put(name, "v", 1)).toArray(Change[]::new));
    List<String> cells = names.stream().map(name -> name + "=v").toList();

    assertThat(rows.read("wide")).isEqualTo(cells);
    assertThat(rows.read("wide", Selection.ALL.withReversed(true).withLimit(4_001)))
        .isEqualTo(IntStream.range(0, 4_001).mapToObj(i -> cells.get(4_499 - i)).toList());
    assertThat(rows.read("wide", rows.names(names.toArray(String[]::new)))).isEqualTo(cells);
  }

  @Test
  default void severalRowsComeInTheOrderAskedFor() {
    Rows rows = subject().text();
    IntStream.range(0, 50).forEach(i -> rows.write("many" + 2 * i, rows.put("n", "" + 2 * i, 1)));
    List<Integer> asked = IntStream.range(0, 101).map(i -> i * 37 % 100).boxed().toList();
    List<Bytes> keys = asked.stream().map(i -> rows.key("many" + i)).toList();

    List<String> read =
        subject()
            .store()
            .readAll(rows.table(), keys, Selection.ALL, ONE)
            .map(row -> row.key().toUtf8() + rows.show(row.cells().toList()))
            .toList();

    assertThat(read)
        .isEqualTo(
            asked.stream().map(i -> "many" + i + (i % 2 == 0 ? "[n=" + i + "]" : "[]")).toList());
  }

  @Test
  default void namesThatCompareEqualAreOneCell() {
    Rows rows = subject().rows(family("Integers", Layout.DENSE, "IntegerType", ScalarType.UTF8));
    rows.write("k", new Change.Put(Bytes.ofHex("01"), Bytes.ofUtf8("old"), 1, 0));
    rows.write("k", new Change.Put(Bytes.ofHex("0001"), Bytes.ofUtf8("new"), 2, 0));

    assertThat(rows.read("k")).containsExactly("1=new");
    assertThat(rows.read("k", Selection.of(Slice.only(Bytes.ofHex("000001"))))).hasSize(1);
  }

  @Test
  default void anEmptyReversedComponentSortsLast() {
    Rows rows =
        subject()
            .rows(
                family(
                    "Empties",
                    Layout.DENSE,
                    "CompositeType(ReversedType(UTF8Type),Int32Type)",
                    ScalarType.UTF8));
    Change[] changes = {rows.put(":1", "empty", 1), rows.put("a:1", "a", 1)};

    if (subject().has(Gap.NO_EMPTY_REVERSED_COMPONENTS)) {
      assertRefused("reversed component is empty", () -> rows.write("k", changes));
      assertThat(rows.read("k")).isEmpty();
    } else {
      rows.write("k", changes);
      assertThat(rows.read("k")).containsExactly("a:1=a", ":1=empty");
    }
  }

  @Test
  default void keepsNoReferenceToTheBytesItWasGiven() {
    Rows rows = subject().text();
    byte[] reused = {'a'};
    rows.write("reused", new Change.Put(Bytes.wrap(reused), Bytes.wrap(reused), 1, 0));
    reused[0] = 'b';

    assertThat(rows.cells("reused", Selection.ALL))
        .containsExactly(new Cell(Bytes.ofUtf8("a"), Bytes.ofUtf8("a"), 1));
  }
}
