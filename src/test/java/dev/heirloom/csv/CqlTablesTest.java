package dev.heirloom.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.Progress;
import dev.heirloom.client.TestServer;
import dev.heirloom.client.UnknownExpiry;
import java.io.IOException;
import java.io.StringWriter;
import java.io.Writer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CqlTablesTest extends CsvTestBase {
  @Test
  void fieldsMatchColumnsByHeading() throws IOException {
    cql("CREATE TABLE people (id int PRIMARY KEY, name text, age int, tags set<text>);");
    String file = "Staff\n\nAge;ID;Name;tags\n30;1;Ann;{'b', 'a'}\n;2;\"\";\n;3;;\n";
    load(loader("people", new CsvMapping()), file);
    load(loader("people", new CsvMapping().key("no").columns("name=who")), "no,who,else\n4,Bo,x\n");
    load(loader("people", new CsvMapping()).format(new CsvFormat().header(false)), "5,50,Cy,\n");

    assertThat(export("people", false).lines())
        .containsExactlyInAnyOrder(
            "id,age,name,tags",
            "1,30,Ann,\"{'a', 'b'}\"",
            "2,,\"\",",
            "3,,,",
            "4,,Bo,",
            "5,50,Cy,");
    assertThatThrownBy(() -> load(loader("people", new CsvMapping()), "id,nmae\n1,x\n"))
        .hasMessageContaining("people has no column 'nmae'");
    assertThatThrownBy(() -> load(loader("people", new CsvMapping()), "id,age\n,3\n"))
        .hasMessageContaining("Line 2, field 1 (id): it is empty");
  }

  @Test
  void aUserTypeThatIsNotFrozenIsOneField() throws IOException {
    cql("CREATE TYPE box (w int, h int); CREATE TABLE parcels (id int PRIMARY KEY, size box);");
    load(loader("parcels", new CsvMapping()), "id,size\n1,{h: 2}\n");
    assertThat(export("parcels", false)).isEqualTo("id,size\n1,\"{w: null, h: 2}\"\n");
  }

  @Test
  void eachElementKeepsItsOwnTimes() throws IOException {
    cql(
        """
        CREATE TABLE mixed (id int PRIMARY KEY, l list<int>, s set<text>);
        UPDATE mixed USING TIMESTAMP 7 SET l = [2, 1], s = {'b'} WHERE id = 1;
        UPDATE mixed USING TIMESTAMP 9 AND TTL 5000 SET l = l + [2], s = s + {'a'} WHERE id = 1;
        """);
    String file = export("mixed", true);
    assertThat(file).containsPattern(",7 7 9,never never \\S+Z,9 7,\\S+Z never\n");

    cql("TRUNCATE mixed;");
    load(loader("mixed", new CsvMapping()), file);
    load(loader("mixed", new CsvMapping()), file);
    assertThat(export("mixed", true).replaceAll("[\\dT:-]+Z", "TIME"))
        .isEqualTo(file.replaceAll("[\\dT:-]+Z", "TIME"));
  }

  @Test
  void dsbulkWritesCollectionsAsJson() throws IOException {
    cql(
        """
        CREATE TYPE pet (name text, born date);
        CREATE TABLE homes (id int PRIMARY KEY, pets list<frozen<pet>>, m map<int, blob>);
        """);
    load(
        loader("homes", new CsvMapping()).format(new CsvFormat().dialect(CsvDialect.DSBULK)),
        "id,pets,m\n1,'[{\\'name\\':\\'Rex\\',\\'born\\':\\'2020-01-31\\'}]','{\\'2\\':\\'AQI=\\'}'\n"
            .replace('\'', '"'));
    assertThat(export("homes", false))
        .endsWith("\n1,{2: 0x0102},\"[{name: 'Rex', born: '2020-01-31'}]\"\n");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anExportLoadsBackExactly(boolean withTimes) throws IOException {
    String name = "rich_" + withTimes;
    cql(
        """
        CREATE TYPE IF NOT EXISTS stay (nights int, span duration);
        CREATE TABLE $ (k text, c int, s list<int> static, v text, n int, l list<text>, d duration,
          m map<text, decimal>, u frozen<stay>, t tuple<int, text>, PRIMARY KEY (k, c));
        INSERT INTO $ (k, c, s, v, n, l, d, m, u, t) VALUES ('=k', 1, [1, 1], '-x', blobAsInt(0x),
          ['it''s', 'a,"b"'], -3h, {'a': 1E+3}, {nights: 2, span: 1d}, (1, null)) USING TIMESTAMP 5;
        INSERT INTO $ (k, c, v) VALUES ('=k', 2, '') USING TTL 5000;
        UPDATE $ SET n = 4 WHERE k = '=k' AND c = 3;
        INSERT INTO $ (k, s) VALUES ('static', [2]);
        """
            .replace("$", name));
    String rows = cql("SELECT * FROM " + name + ";");
    String exported = export(name, withTimes);
    cql("TRUNCATE " + name + ";");
    load(loader(name, new CsvMapping()), exported);
    load(loader(name, new CsvMapping()), exported);

    assertThat(cql("SELECT * FROM " + name + ";")).isEqualTo(rows);
    assertThat(withoutInstants(export(name, withTimes))).isEqualTo(withoutInstants(exported));
  }

  @Test
  void countersAdd() throws IOException {
    cql("CREATE TABLE hits (k int, c int, total counter static, n counter, PRIMARY KEY (k, c));");
    load(loader("hits", new CsvMapping()), "k,c,total,n\n1,1,5,2\n1,2,,3\n1,2,1,4\n");
    assertThat(export("hits", true)).isEqualTo("k,c,total,n\n1,1,6,2\n1,2,,7\n");
  }

  @Test
  void aFamilysTimesAreCarriedOnlyWhenAsked() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "DecimalType");
    String name = family.definition().name();
    Instant later = Instant.now().plusSeconds(5_000).truncatedTo(ChronoUnit.SECONDS);
    String header = "key,name,value,timestamp,expires\n";
    load(
        loader(name, new CsvMapping()),
        header + "k,a,1E+3,7,\nk,b,2,8," + later + "\nk,gone,3,9,2001-01-01T00:00:00Z\n");

    assertThat(family.row("k").get("b").orElseThrow().ttl()).isBetween(4_800, 5_000);
    assertThat(withoutInstants(export(name, true)))
        .isEqualTo(header + "k,a,1E+3,7,\nk,b,2,8,WHEN\n");
    CsvExporter plain = new CsvExporter(family, Writer.nullWriter(), Progress.NONE);
    plain.exportAll();
    assertThat(plain.expiring()).isOne();
  }

  private CsvLoader loader(String table, CsvMapping mapping) {
    return new CsvLoader(server.settings(), table, mapping);
  }

  private String export(String table, boolean withTimes) throws IOException {
    StringWriter out = new StringWriter();
    CsvExporter exporter = new CsvExporter(server.settings(), table, out, Progress.NONE);
    (withTimes ? exporter.withTimes(UnknownExpiry.STOP) : exporter).exportAll();
    return out.toString();
  }

  /** Each trip may round an expiry by a second. */
  private static String withoutInstants(String exported) {
    return exported.replaceAll("[\\d-]{10}T[\\d:]{8}Z", "WHEN");
  }

  private String cql(String script) {
    return TestServer.cql(server.client(), script);
  }
}
