package dev.heirloom.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.TestServer;
import dev.heirloom.type.ScalarType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as other programs write them. Each either loads as it is, or names the option it needs. */
class OtherProgramsTest extends CsvTestBase {
  private static final String ESCAPED =
      "id,note\n1,a \\\"fine\\\" day\n2,D:\\\\data\n3, spaced \n4,\"figs, \\\"dried\\\"\"\n";

  private ColumnFamily family;

  @BeforeEach
  void createFamily() {
    family =
        server.family(
            "UTF8Type",
            "UTF8Type",
            "UTF8Type",
            """
            and column_metadata = [{column_name: qty, validation_class: LongType},
              {column_name: pic, validation_class: BytesType}]
            """);
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-16LE", "UTF-16BE", "UTF-8"})
  void aByteOrderMarkNamesTheEncodingEvenInsideGzip(String encoding) throws IOException {
    byte[] text = "\ufeffid\tnote\r\n1\tZürich 日本\r\n".getBytes(encoding);
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(text);
    }
    for (byte[] file : List.of(text, packed.toByteArray())) {
      family.row("1").deleteAll();
      load(byId(new CsvFormat()), file);
      assertThat(TestServer.dump(family)).containsExactly("1/note = Zürich 日本");
    }
  }

  @Test
  void anEmptyFieldMakesACellOnlyOfText() throws IOException {
    load(byId(new CsvFormat()), "id,qty,pic,note\na,7,,\nb,,,x\n");
    load(loader(family, new CsvMapping().key("id").name("n").value("v")), "id,n,v\nc,qty,\n");
    assertThat(TestServer.dump(family)).containsExactly("a/note = ", "a/qty = 7", "b/note = x");
  }

  @ParameterizedTest
  @EnumSource(names = {"CQLSH", "DSBULK"})
  void backslashesNeedTheirDialect(CsvDialect dialect) throws IOException {
    for (String file : List.of(ESCAPED, "id,note\n4,\"figs, \\\"dried\\\"\"\n")) {
      assertThatThrownBy(() -> load(byId(new CsvFormat()), file))
          .hasMessageContaining("--dialect cqlsh");
    }
    load(byId(new CsvFormat().dialect(dialect)), ESCAPED + "5,a\\nb\n6,\"ends in \\\\\"\n");
    assertThat(TestServer.dump(family))
        .containsExactly(
            "1/note = a \"fine\" day",
            "2/note = D:\\data",
            "3/note =  spaced ",
            "4/note = figs, \"dried\"",
            dialect == CsvDialect.CQLSH ? "5/note = a\nb" : "5/note = a\\nb",
            "6/note = ends in \\");
  }

  @Test
  void base64AndCommentsNeedTheirOptions() throws IOException {
    String file = "id,pic\n# scanned\n1,3q2+7w==\n";
    assertThatThrownBy(() -> load(byId(new CsvFormat()), file))
        .hasMessageContaining("--skip-comments");
    CsvFormat format = new CsvFormat().skipComments(true);
    assertThatThrownBy(() -> load(byId(format), file)).hasMessageContaining("--dialect dsbulk");
    load(byId(format.dialect(CsvDialect.DSBULK)), file);
    assertThat(TestServer.dump(family)).containsExactly("1/pic = deadbeef");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\"", "\"\""})
  void wholeLinesMayBeQuoted(String innerQuote) throws IOException {
    ColumnFamily cities = cityFamily();
    CsvLoader loader =
        loader(cities, new CsvMapping().rowKey("ALL").name("1", "2", "3").value("4"));
    String file =
        "\"NO,03,Oslo,Europe/Oslo\"\r\n\"US,DC,'Washington, D.C.',America/New_York\""
            .replace("'", innerQuote);
    assertThatThrownBy(() -> load(loader, file)).hasMessageContaining("--dialect quoted-lines");
    load(loader.format(new CsvFormat().dialect(CsvDialect.QUOTED_LINES)), file);
    assertThat(TestServer.dump(cities))
        .containsExactly(
            "ALL/NO:03:Oslo = Europe/Oslo", "ALL/US:DC:Washington, D.C. = America/New_York");
  }

  @Test
  void aFamilyWithoutTypesTakesTextWhenToldTo() throws IOException {
    family = server.family("BytesType", "BytesType", "BytesType", "");
    CsvFormat format = new CsvFormat();
    assertThatThrownBy(() -> load(byId(format), "id,n\nb,A\n"))
        .hasMessageContaining("--assume utf8");
    Arrays.stream(CsvFormat.Part.values()).forEach(part -> format.assume(part, ScalarType.UTF8));
    load(byId(format), "id,n\nb,A\n");
    assertThat(TestServer.dump(family)).containsExactly("62/6e = 41");
  }

  private CsvLoader byId(CsvFormat format) {
    return loader(family, new CsvMapping().key("id")).format(format);
  }
}
