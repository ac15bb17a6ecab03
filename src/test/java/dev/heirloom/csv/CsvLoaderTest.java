package dev.heirloom.csv;

import static dev.heirloom.client.TestServer.dump;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.Relay;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvLoaderTest extends CsvTestBase {
  private static final String DECLARED =
      """
      and column_metadata = [{column_name: Age, validation_class: Int32Type},
                             {column_name: born, validation_class: SimpleDateType}]""";

  /** Enough for several batches. The names repeat, and the values fall. */
  private static final String COUNTDOWN =
      IntStream.range(0, 12_000)
          .mapToObj(i -> i % 3 + "," + (12_000 - i) + "\n")
          .collect(joining("", "n,v\n", ""));

  private static CsvMapping countdown() {
    return new CsvMapping().rowKey("k").name("n").value("v");
  }

  @Test
  void eachFieldBecomesAColumnOfItsDeclaredType() throws IOException {
    ColumnFamily family =
        server.family("CompositeType(UTF8Type,LongType)", "UTF8Type", "UTF8Type", DECLARED);
    CsvLoader loader = loader(family, new CsvMapping().key("shop", "id"));
    load(loader, "shop,id,AGE,born,note\na:b,7,42,,'=x\n");

    assertThat(dump(family)).containsExactly("a\\:b:7/Age = 42", "a\\:b:7/note = '=x");
    assertThatThrownBy(() -> load(loader, "shop,id,age\na,1,old\n"))
        .hasMessageStartingWith("Line 2, field 3 (age): 'old' is not a number");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "CompositeType(TimestampType,DoubleType)            | 01/02/2024:1,5",
        "DynamicCompositeType(t=>TimestampType) | t@01/02/2024:DoubleType@1,5"
      })
  void theFormatAlsoHoldsForTheRowKeyAndInsideAComposite(String comparator, String name)
      throws IOException {
    ColumnFamily family = server.family("TimestampType", comparator, "UTF8Type", "");
    CsvFormat format =
        new CsvFormat().dateFormat("dd/MM/yyyy").decimalMark(',').timeZone(ZoneId.of("Asia/Tokyo"));
    CsvMapping mapping = new CsvMapping().rowKey("01/02/2024").name("n").value("v");
    load(loader(family, mapping).format(format), "n;v\n" + name + ";x\n");
    Instant midnightInTokyo = Instant.parse("2024-01-31T15:00:00Z");
    assertThat(family.row(midnightInTokyo).slice())
        .singleElement()
        .extracting(Cell::nameParts)
        .isEqualTo(List.of(midnightInTokyo, 1.5));
  }

  @Test
  void columnsCanBeChosenAndRenamed() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "UTF8Type");
    load(
        loader(family, new CsvMapping().key("id").columns("note", "years=2")),
        "ID,age,x,NOTE\nk,4,y,z\n");
    assertThat(dump(family)).containsExactly("k/note = z", "k/years = 4");
  }

  @Test
  void superCountersAddUp() throws IOException {
    ColumnFamily family = server.superFamily("LongType", "CounterColumnType");
    CsvMapping mapping = new CsvMapping().key("k").superColumn("s").name("n").value("v");
    load(loader(family, mapping), "k,s,n,v\nk,a,1,10\nk,a,1,-3\nk,b,2,5\n");
    assertThat(dump(family)).containsExactly("k/a = [1 = 7]", "k/b = [2 = 5]");
    assertThatThrownBy(() -> load(loader(family, mapping).ttl(5), ""))
        .hasMessageContaining("no TTL");
    assertThatThrownBy(() -> load(loader(family, countdown()), ""))
        .hasMessageContaining("needs --super");
  }

  @ParameterizedTest
  @NullSource
  @ValueSource(longs = 77)
  void theLastLineWinsEveryTime(Long timestamp) throws IOException {
    ColumnFamily family = server.family("LongType", "LongType");
    for (int time = 0; time < 2; time++) {
      load(loader(family, countdown()).threads(8).timestamp(timestamp).ttl(900), COUNTDOWN);
      assertThat(dump(family)).containsExactly("k/0 = 3", "k/1 = 2", "k/2 = 1");
    }
    Cell cell = family.row("k").get(0).orElseThrow();
    assertThat(cell.ttl()).isEqualTo(900);
    assertThat(cell.timestamp() == 77).isEqualTo(timestamp != null);
  }

  @Test
  void batchesAreLimitedByBytes() throws IOException {
    ColumnFamily family = server.family("LongType", "UTF8Type");
    String value = "x".repeat(2 << 20);
    load(
        loader(family, countdown()),
        IntStream.range(0, 9).mapToObj(i -> i + "," + value).collect(joining("\n", "n,v\n", "")));
    assertThat(family.row("k").slice().pageSize(2).count()).isEqualTo(9);
  }

  @Test
  void aLostConnectionIsRetried() throws IOException {
    ColumnFamily family = server.family("LongType", "LongType");
    try (Relay relay = new Relay(server.settings(), "batch_mutate", 2)) {
      load(new CsvLoader(relay.settings(), family.definition().name(), countdown()), COUNTDOWN);
      assertThat(relay.hasStruck()).isTrue();
    }
    assertThat(dump(family)).containsExactly("k/0 = 3", "k/1 = 2", "k/2 = 1");
  }

  @Test
  void soIsAnOverloadedServer() throws IOException {
    ColumnFamily family = server.family("LongType", "LongType");
    try (Relay relay = Relay.overloaded(server.settings())) {
      load(new CsvLoader(relay.settings(), family.definition().name(), countdown()), COUNTDOWN);
      assertThat(relay.hasStruck()).isTrue();
    }
    assertThat(dump(family)).containsExactly("k/0 = 3", "k/1 = 2", "k/2 = 1");
  }

  @Test
  void counterAdditionsAreNot() throws IOException {
    ColumnFamily family = server.family("LongType", "CounterColumnType");
    try (Relay relay = new Relay(server.settings(), "batch_mutate", 1)) {
      CsvLoader loader = new CsvLoader(relay.settings(), family.definition().name(), countdown());
      assertThatThrownBy(() -> load(loader, "n,v\n1,5\n"))
          .hasMessageContainingAll("was lost", "twice");
    }
    assertThat(dump(family)).containsExactly("k/1 = 5");
  }
}
