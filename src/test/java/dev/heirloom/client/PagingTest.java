package dev.heirloom.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Partitioner;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class PagingTest {
  @AutoClose static final TestServer SERVER = new TestServer();

  @Test
  void noCellIsLostWhenTheOneAtThePageBorderIsDeleted() {
    Row row = numbers(6);
    List<String> seen = new ArrayList<>();
    for (Cell cell : row.slice().pageSize(2)) {
      seen.add(cell.nameText());
      row.delete(cell.name());
    }
    assertThat(seen).containsExactly("1", "2", "3", "4", "5", "6");
  }

  @Test
  void thePageSizeIsNoLimit() {
    Slice slice = numbers(4).slice().pageSize(1);
    assertThat(names(slice)).containsExactly("1", "2", "3", "4");
    assertThat(names(slice.reversed())).containsExactly("4", "3", "2", "1");
    assertThat(names(slice.pageSize(Integer.MAX_VALUE).limit(3))).containsExactly("1", "2", "3");
  }

  @Test
  void countersAdvance() {
    Row row = SERVER.family("UTF8Type", "CounterColumnType").row("k");
    List.of("a", "b", "b", "c").forEach(name -> row.add(name, 2));
    assertThat(row.slice().pageSize(1))
        .map(Cell::toString)
        .containsExactly("a = 2", "b = 4", "c = 2");
  }

  @Test
  void blobsDoNotRepeatAndMayStartWithTheGreatestByte() {
    Row row = SERVER.family("BytesType", "UTF8Type").row("k");
    List.of("00", "01ff", "01ff00", "02", "ff", "ffff").forEach(name -> row.put(name, ""));
    assertThat(row.slice().pageSize(1).count()).isEqualTo(6);
    assertThat(names(row.slice(ColumnRange.startingWith("01ff"))))
        .containsExactly("01ff", "01ff00");
    assertThat(names(row.slice(ColumnRange.startingWith("ff")))).containsExactly("ff", "ffff");
  }

  @Test
  void superColumnsAndTheirSubcolumnsPage() {
    Row row = SERVER.superFamily("LongType", "UTF8Type").row("k");
    row.superColumn("a").put(10, "x");
    row.superColumn("a").put(9, "y");
    row.superColumn("b").put(1, "z");
    row.superColumn("c").put(1, "gone");
    row.delete("c");
    assertThat(row.slice().pageSize(1).reversed())
        .map(Cell::toString)
        .containsExactly("b = [1 = z]", "a = [9 = y, 10 = x]");
    assertThat(names(row.superColumn("a").slice(ColumnRange.all().after(9)).pageSize(1)))
        .containsExactly("10");
  }

  @Test
  void boundsInTheWrongOrderAreNamed() {
    Row row = numbers(1);
    assertThatThrownBy(() -> row.slice(ColumnRange.all().from(5).to(2)))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining("'5' is stored after '2'");
    assertThatThrownBy(() -> row.slice(ColumnRange.startingWith(1)))
        .hasMessageContaining("LongType");
  }

  @Test
  void anIteratorResumesAfterALostConnection() throws IOException {
    ColumnFamily family = SERVER.family("LongType", "UTF8Type");
    IntStream.rangeClosed(1, 3).forEach(i -> family.row("k").put(i, ""));
    try (Relay relay = new Relay(SERVER.settings(), "get_slice", 2);
        HeirloomClient client = HeirloomClient.connect(relay.settings())) {
      ColumnSliceIterator cells =
          client.family(family.definition()).row("k").slice().pageSize(1).iterator();
      assertThat(cells.next().nameText()).isEqualTo("1");
      assertThatThrownBy(cells::next).hasMessageContaining("was lost");
      assertThat(cells.stream().map(Cell::nameText)).containsExactly("2", "3");
    }
  }

  @Test
  void aScanPagesAcrossAndWithinRowsAndSkipsDeletedOnes() {
    ColumnFamily family = SERVER.family("LongType", "UTF8Type");
    for (int row = 0; row < 8; row++) {
      for (int name = 0; name <= row; name++) {
        family.row("k" + row).put(name, "");
      }
    }
    List.of("k2", "k3", "k5").forEach(key -> family.row(key).deleteAll());
    RowScan scan = family.scan().pageSize(1, 2);

    assertThat(scan.stream().map(row -> row.keyText() + ":" + row.iterator().stream().count()))
        .containsExactlyInAnyOrder("k0:1", "k1:2", "k4:5", "k6:7", "k7:8");
    List<String> keys = keys(scan);
    assertThat(keys(scan.limit(4))).isEqualTo(keys.subList(0, 4));
    assertThat(keys(scan.betweenKeys(keys.get(1), keys.get(3)))).isEqualTo(keys.subList(1, 4));
    assertThat(keys(scan.betweenKeys(keys.get(3), Bytes.EMPTY))).isEqualTo(keys.subList(3, 5));
    List<String> tokens =
        keys.stream()
            .map(Bytes::ofUtf8)
            .map(Partitioner.MURMUR3::tokenOf)
            .map(Partitioner.MURMUR3::format)
            .toList();
    assertThat(keys(scan.betweenTokens(tokens.get(1), tokens.get(3))))
        .isEqualTo(keys.subList(2, 4));
  }

  @Test
  void pagesShrinkWhenTheServerFindsThemTooLarge() {
    ColumnFamily family = SERVER.family("LongType", "BytesType");
    IntStream.range(0, 20).forEach(name -> family.row("k").put(name, new byte[4 << 20]));
    assertThatThrownBy(
            () -> family.row("k").read(family.row("k").slice().predicate(Bytes.EMPTY, 20)))
        .hasMessageContaining("larger than the limit");

    assertThat(family.scan().iterator().next().iterator().stream().count()).isEqualTo(20);
  }

  @Test
  void pagesShrinkWhenTheyAreTooLargeForTheClient() throws IOException {
    ColumnFamily family = SERVER.family("LongType", "UTF8Type");
    IntStream.rangeClosed(1, 3).forEach(name -> family.row("k").put(name, ""));
    byte[] lengthOfAHugeFrame = Bytes.ofInt(1 << 30).toArray();
    try (Relay relay = new Relay(SERVER.settings(), "get_slice", 1, lengthOfAHugeFrame);
        HeirloomClient client = HeirloomClient.connect(relay.settings())) {
      assertThat(names(client.family(family.definition()).row("k").slice()))
          .containsExactly("1", "2", "3");
      assertThat(relay.hasStruck()).isTrue();
    }
  }

  private static Row numbers(int count) {
    Row row = SERVER.family("LongType", "UTF8Type").row("k");
    IntStream.rangeClosed(1, count).forEach(name -> row.put(name, ""));
    return row;
  }

  private static List<String> names(Slice slice) {
    return slice.stream().map(Cell::nameText).toList();
  }

  private static List<String> keys(RowScan scan) {
    return scan.stream().map(ScannedRow::keyText).toList();
  }
}
