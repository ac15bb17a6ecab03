package dev.heirloom.cql.schema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.cql.CountedCall;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.cql.parse.SchemaChange;
import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class PartitionReaderTest {
  private static final Bytes MEBIBYTE = Bytes.wrap(new byte[1 << 20]);
  private static final CqlTable TABLE =
      new CqlTable(
          NewTable.of(
              (SchemaChange.CreateTable)
                  CqlParser.parse(
                      "CREATE TABLE t (k int, c int, m map<int, blob>, PRIMARY KEY (k, c))",
                      "ks")));
  private static final Column MAP = TABLE.column("m");

  private final CountedCall call = new CountedCall();

  @AfterEach
  void allMemoryIsGivenBack() {
    call.close();
    assertThat(call.reserved()).isZero();
  }

  @Test
  void chargesForOneRowAtATime() {
    try (PartitionReader rows = reader(3, 10, true)) {
      for (int row = 0; row < 3; row++) {
        assertThat(rows.next().elements(MAP)).hasSize(10);
        assertThat(call.reserved() >> 20).isEqualTo(10);
      }
    }
  }

  @Test
  void refusesARowThatIsLargerThanTheHeap() {
    try (PartitionReader rows = reader(1, 100_000, true)) {
      assertThatThrownBy(rows::next)
          .isInstanceOf(RequestException.class)
          .hasMessageContaining("A row takes more than");
    }
  }

  @Test
  void passesOverAColumnOfAnySizeThatIsNotWanted() {
    try (PartitionReader rows = reader(1, 100_000, false)) {
      assertThat(rows.next().clustering()).containsExactly(Bytes.ofInt(0));
      assertThat(call.reserved()).isZero();
    }
  }

  /** All cells share one value, so the test itself needs little memory. */
  private static PartitionReader reader(int rows, int mebibytesPerRow, boolean wantsMap) {
    Cursor<Cell> cells =
        Cursor.<Integer>over(() -> IntStream.range(0, rows * mebibytesPerRow).iterator())
            .map(
                i ->
                    TABLE
                        .cellNames()
                        .ofElement(List.of(Bytes.ofInt(i / mebibytesPerRow)), MAP, Bytes.ofInt(i)))
            .map(name -> new Cell(name, MEBIBYTE, 1));
    return new PartitionReader(TABLE, Bytes.ofInt(1), cells, false, column -> wantsMap);
  }
}
