package dev.heirloom.csv;

import static dev.heirloom.client.TestServer.dump;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.heirloom.client.ColumnFamily;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Files as people and spreadsheets save them. */
class SavedFilesTest extends CsvTestBase {
  private static final String RECORDS = "NA,,Rundu,Africa/Windhoek\nUS,DC,\"Wé, \"\"D\"\"\nC\",\n";
  private static final String CLEAN = HEADER + RECORDS;
  private static final List<String> CELLS =
      List.of("ALL/NA::Rundu = Africa/Windhoek", "ALL/US:DC:Wé, \"D\"\nC = ");

  static Stream<String> equivalentFiles() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        "\ufeff" + CLEAN,
        CLEAN.replaceAll("\n(?!C)", "\r\n"),
        CLEAN.replaceAll("\n(?!C)", "\r"),
        CLEAN.replaceAll(",(?! )", ";"),
        CLEAN.replaceAll(",(?! )", "\t"),
        CLEAN.replaceAll(",(?! )", " , "),
        CLEAN.replaceAll("\n(?!C)", ",\n"),
        HEADER + "\n,,,\n   \n" + RECORDS + ",,,\n\n",
        "\"World\" cities; by country\n\n" + CLEAN,
        "Cities,,,\ncountry,all\n" + CLEAN,
        "sep=,\n" + CLEAN,
        " Country ,STATE,\"City \",TimeZone\u00a0\n" + RECORDS);
  }

  @ParameterizedTest
  @MethodSource("equivalentFiles")
  void theseGiveTheSameCells(String file) throws IOException {
    ColumnFamily family = cityFamily();
    load(loader(family, cities()), file);
    assertThat(dump(family)).isEqualTo(CELLS);
  }

  static Stream<Arguments> badFiles() {
    return Stream.of(
        arguments(CLEAN + "US,TX,Austin\n", "Line 5, field 4 (timezone): it is missing; too few"),
        arguments(CLEAN + "US,TX,Austin,a,b\n", "Line 5, field 5: too many fields"),
        arguments(
            CLEAN + "US,TX,A,\"b\nUS,TX,B,c\n", "Line 5, field 4: a quote is opened and never"),
        arguments(CLEAN + "US,TX,\"A\"b,c\n", "Line 5, field 3: text follows the closing quote"),
        arguments(CLEAN + HEADER, "Line 5, field 1 (country): the line repeats the header"),
        arguments(CLEAN + "a,b," + "c".repeat(65_530) + ",d", "a name needs 1 to 65,535 bytes"),
        arguments(CLEAN + "x,".repeat(20_000), "a record may have 16,384 fields"),
        arguments(
            "\"" + HEADER.strip() + "\"\n\"US,TX,A,b\"\n",
            "Line 1, field 1: each whole line is one"),
        arguments("Title\n\"a;b\",\n\"\"\"c\"\";d\",\n", "Line 2, field 1: each whole line is one"),
        arguments(
            "country,state,town\u001b,timezone\n",
            "field city; line 1 has 'country, state, town<U+001B>"),
        arguments("country,state,city,City,timezone\n", "fields 3 and 4 are both called city"),
        arguments(
            CLEAN + HEADER.toUpperCase(Locale.ROOT), "Line 5, field 1 (country): the line repeats"),
        arguments(
            CLEAN + "\ufeff" + CLEAN, "Line 5, field 1 (country): it starts with a byte-order"),
        arguments(CLEAN + HEADER.strip() + ",note\na,b,c,d,e\n", "Line 5, field 5: too many"),
        arguments("A,B,C,D\nE,,G,H\n" + CLEAN, "Line 1 looks like a record"),
        arguments("E,,G,H\n" + CLEAN, "Line 1 looks like a record"),
        arguments("\n\n", "The file is empty"));
  }

  @ParameterizedTest(name = "{1}")
  @MethodSource("badFiles")
  void theseAreRefusedBeforeAnythingIsWritten(String file, String message) {
    ColumnFamily family = cityFamily();
    assertThatThrownBy(() -> load(loader(family, cities()), file))
        .isInstanceOf(CsvException.class)
        .hasMessageContaining(message);
    assertThat(dump(family)).isEmpty();
  }

  @Test
  void anotherEncodingMustBeNamed() throws IOException {
    ColumnFamily family = cityFamily();
    CsvLoader loader = loader(family, cities());
    assertThatThrownBy(() -> load(loader, CLEAN.getBytes(ISO_8859_1)))
        .hasMessageContainingAll("Line 3, field 3 (city)", "not UTF-8", "--encoding");
    assertThatThrownBy(() -> load(loader, CLEAN.getBytes(UTF_16LE)))
        .hasMessageContaining("--encoding");

    load(loader.format(new CsvFormat().encoding(UTF_16LE)), CLEAN.getBytes(UTF_16LE));
    assertThat(dump(family)).isEqualTo(CELLS);
  }

  @Test
  void positionsNeedToBeToldAboutTheHeader() throws IOException {
    ColumnFamily family = cityFamily();
    CsvLoader loader =
        loader(family, new CsvMapping().rowKey("ALL").name("1", "2", "3").value("4"));
    assertThatThrownBy(() -> load(loader, CLEAN)).hasMessageContaining("--header or --no-header");

    load(loader.format(new CsvFormat().header(true)), "Cities,,,\n" + CLEAN);
    load(loader.format(new CsvFormat().header(false)), RECORDS.replaceAll(",(?! )", ";"));
    assertThat(dump(family)).isEqualTo(CELLS);
    assertThatThrownBy(() -> load(loader, "a;b;c;1,5\n")).hasMessageContaining("--separator");
    loader.format(new CsvFormat().header(true));
    assertThatThrownBy(() -> load(loader, HEADER + "a,b,c,d,\ne,f,g,h,\n"))
        .hasMessageStartingWith("Line 2, field 5: too many");
  }

  @Test
  void aHeaderMayLeaveFieldsUnnamed() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "UTF8Type");
    CsvLoader byPosition = loader(family, new CsvMapping().rowKey("k").name("1").value("2"));
    load(byPosition.format(new CsvFormat().header(true)), ",price\ntea,3\ncake,12\n");
    assertThat(dump(family)).containsExactly("k/cake = 12", "k/tea = 3");
    assertThatThrownBy(() -> load(loader(family, new CsvMapping().key("id")), "id,,b\n1,a,b\n"))
        .hasMessageStartingWith("Line 2, field 2: it has no heading");
  }

  @Test
  void recordsAboveTheHeaderOfANarrowFileAreNotATitle() {
    CsvLoader loader = loader(server.family("UTF8Type", "UTF8Type"), new CsvMapping().key("user"));
    assertThatThrownBy(() -> load(loader, "ann,4\nbob,5\nuser,age\nzoe,6\n"))
        .hasMessageStartingWith("Line 1 looks like a record, but the header is on line 3");
  }

  @Test
  void aTitleMayBeTheNameOfAField() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "UTF8Type");
    load(loader(family, new CsvMapping().key("user")), "User,,\nuser,age,\nann,4,\n");
    assertThat(dump(family)).containsExactly("ann/age = 4");
  }

  @Test
  void badRecordsAreSavedByteForByte(@TempDir Path scratch) throws IOException {
    ColumnFamily family = cityFamily();
    Path rejects = scratch.resolve("bad.csv");
    String bad = "US,\"two\r\nlines\"\r\nFR,11,Évry,x\n";
    String file = "Title\n" + HEADER + "A,B,C,D\n" + bad + "E,F,G,H";

    CsvLoader.Result result =
        load(loader(family, cities()).skipBad(rejects), file.getBytes(ISO_8859_1));

    assertThat(dump(family)).containsExactly("ALL/A:B:C = D", "ALL/E:F:G = H");
    assertThat(Files.readString(rejects, ISO_8859_1)).isEqualTo(HEADER + bad);
    assertThat(result.skipped()).isEqualTo(2);
    assertThat(result.problems().get(1)).startsWith("Line 6, field 3");
    assertThatThrownBy(() -> loader(family, cities()).skipBad(rejects).load(rejects))
        .hasMessageContaining("would overwrite");
  }

  @Test
  void mangledFilesLoadOrGetOneClearLine() throws IOException {
    ColumnFamily family = server.family("CompositeType(UTF8Type,Int32Type)", "TimestampType");
    byte[] sound = "key,name,value\nk,a:1,2024-01-31 10:00Z\n\"k,2\",'=b:2,'0x\n".getBytes(UTF_8);
    byte[] hazards = "\",;\t\r\n'\\:!_ 0\0ÿÃ".getBytes(ISO_8859_1);
    Random random = new Random(Long.getLong("fuzz.seed", 1));
    int refused = 0;
    int rounds = Integer.getInteger("fuzz.rounds", 200);
    for (int round = 0; round < rounds; round++) {
      byte[] file = sound.clone();
      for (int left = random.nextInt(4); left >= 0; left--) {
        file[random.nextInt(file.length)] = hazards[random.nextInt(hazards.length)];
      }
      try {
        load(loader(family, new CsvMapping()), file);
      } catch (CsvException e) {
        refused++;
        assertThat(e.getMessage()).matches("(Line \\d|No header|The f)\\P{Cc}*");
      }
    }
    assertThat(refused).isStrictlyBetween(0, rounds);
  }
}
