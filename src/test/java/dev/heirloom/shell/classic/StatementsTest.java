package dev.heirloom.shell.classic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.ShellTestBase;
import dev.heirloom.shell.TestShell;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.KsDef;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatementsTest extends ShellTestBase {
  @BeforeAll
  void createFamilies() {
    shell.cli(
        """
        create keyspace K; use K;
        create column family F with comparator = UTF8Type and key_validation_class = UTF8Type
          and default_validation_class = UTF8Type;
        create column family S with column_type = Super;
        create column family N with default_validation_class = CounterColumnType;
        create column family twin; create column family TWIN with comparator = LongType;
        """);
  }

  @BeforeEach
  void enterKeyspace() {
    shell.client().use("K");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          use Nowhere                                    | Keyspace 'Nowhere' not found.
          get G[k]                                       | G not found in current keyspace.
          describe G                                     | G not found in current keyspace.
          get Twin[00]                                   | Twin not found in current keyspace.
          set F[k] = v                                   | Name a cell, as in F[KEY][NAME]
          set S[00][01] = 02                             | Name a cell, as in S[KEY][SUPER][NAME]
          del F[k][a][b]                                 | F has no super columns
          set N[00][01] = 02                             | N holds counters
          set F[k][a] = long()                           | long() needs an argument
          set TWIN[00][a] = 00                           | 'a' is not a valid LongType
          get F[k][a] as nothing                         | nothing
          get F['']                                      | Key may not be empty
          drop index on F.a                              | F has no index on that column
          create column family G with gc_grace = soon    | gc_grace: expected a whole number
          create column family G with comment = {}       | comment: expected a word or a string
          update keyspace K with durable_writes = yes    | expected true or false, but found 'yes'
          update column family F with read_repair_chance = 2 | expected a number from 0 to 1
          update column family F with column_metadata = [{column_name: a}] | needs a column_name and
          update column family F with column_metadata = [{index_type: 9}]  | index_type is KEYS
          """)
  void aFailureNamesItsLineAndCause(String statement, String cause) {
    assertThat(shell.cliFailure("\n" + statement + ";")).startsWith("line 2: ").contains(cause);
  }

  @Test
  void theFirstFailureEndsTheScript() {
    shell.cliFailure("set F[stop][a] = 1; get G[k]; set F[stop][b] = 2;");

    assertThat(shell.cli("count F[stop];")).isEqualTo("1 cells\n");
  }

  @Test
  void droppingTheCurrentKeyspaceLeavesIt() {
    assertThat(shell.cliFailure("create keyspace Gone; use Gone; drop keyspace gone; list F;"))
        .contains("No keyspace is in use");
  }

  @Test
  void assumptionsOutlastSchemaChangesButNotTheirFamily() {
    String printed =
        shell.cli(
            """
            create column family A; assume A comparator as utf8;
            update column family A with comment = x; use K;
            set A[00][hi] = 01; get A[00];
            drop column family A; create column family A; set A[00][6869] = 02; get A[00];
            """);

    assertThat(printed).contains("name=hi, value=01", "name=6869, value=02");
  }

  @Test
  void aValueThatDoesNotFitItsAssumedTypeIsShownAsBytes() {
    assertThat(shell.cli("set F[k][odd] = abc; get F[k][odd] as long;"))
        .contains("value=bytes('616263')");
  }

  @Test
  void newUuidsDiffer() {
    String set = "set TWIN[timeuuid()][1] = 00; set TWIN[lexicaluuid()][1] = 00;";

    assertThat(shell.cli(set + set + "list TWIN;")).contains("4 Rows Returned.");
  }

  @Test
  void storedControlCharactersArePrintedAsEscapes() {
    assertThat(
            shell.cli("set F['\\007']['a\\nb'] = '\\033[2J\\r\\u009b'; list F['\\007':'\\007'];"))
        .contains("RowKey: '\\u0007'", "name='a\\nb', value=\\u001B[2J\\r\\u009B,");
  }

  @Test
  void retiredSettingsAreIgnoredWithAWarning() {
    assertThat(shell.cli("create column family Old with rows_cached = 1000 and keys_cached = 0.5;"))
        .contains("rows_cached no longer has any effect.", "SCHEMA-VERSION");
  }

  @Test
  void theCellsOfACqlTableCanBeRead() {
    shell.cql(
        """
        CREATE TABLE pairs (k text, c int, v text, PRIMARY KEY (k, c));
        INSERT INTO pairs (k, c, v) VALUES ('a', 1, 'x');
        """);

    assertThat(shell.cli("get pairs[a] prefix 1;"))
        .contains("name=1:, value=,", "name=1:v, value=78,");
  }

  @Test
  void showSchemaRecreatesTheSchema() {
    shell.cli(
        """
        create keyspace '1st' with strategy_options = {datacenter1: 1, 'dc two': 0}; use '1st';
        create column family Odd with comment = 'it\\'s; \\\\ "é" \\n\\033'
          and comparator = 'CompositeType(UTF8Type,LongType(reversed=true))'
          and bloom_filter_fp_chance = 0.00001 and memtable_flush_period_in_ms = 60000
          and min_index_interval = 64 and max_index_interval = 512 and key_alias = id;
        create column family Declared with comparator = IntegerType and column_metadata = [
          {column_name: bytes('0001'), validation_class: 'CompositeType(UTF8Type,LongType)'},
          {column_name: 2, validation_class: LongType, index_type: KEYS, index_name: two}];
        """);
    KsDef before = comparable(shell.client().describeKeyspace("1st"));
    String script = shell.cli("show schema;");

    shell.cli("drop keyspace '1st';" + script);

    assertThat(comparable(shell.client().describeKeyspace("1st"))).isEqualTo(before);
  }

  @Test
  void showSchemaLeavesOutTheKeyspacesThatCannotBeCreated() {
    assertThat(shell.cli("create keyspace Left; use Left; drop keyspace Left; show schema;"))
        .contains("create keyspace K\n")
        .doesNotContain("create keyspace system");
  }

  @Test
  void theColumnsThatCassandra3AddsToASuperFamilyStayHidden() {
    RealCassandra cassandra = RealCassandra.shared(Release.V3_11);
    try (HeirloomClient client = HeirloomClient.connect(cassandra.host(), cassandra.thriftPort())) {
      String printed =
          new TestShell(client)
              .cli(
                  """
    create keyspace Supers; use Supers;
    create column family S with column_type = Super and subcomparator = LongType;
    set S[00][01][2] = 03; get S[00]; describe S; show schema;
    """);

      assertThat(printed).contains("(name=2, value=03,").doesNotContain("MapType", "Column Name");
    }
  }

  @Test
  void aScriptThatJavaRunsNeverLeavesItsServer() {
    try (Heirloom live = Heirloom.builder().clusterName("Live").start()) {
      String connect = "connect %s/%s".formatted(live.host(), live.port());
      assertThat(shell.cli(connect + "; show cluster name;")).isEqualTo("Test Cluster\n");
      assertThat(shell.cli(connect + " ann 'secret'; show cluster name;"))
          .isEqualTo("Test Cluster\n");
    }
  }

  @Test
  void randomStatementsRunOrFailClearly() {
    shell.cli(shell.cli("show schema K;").replaceAll(" K\\b", " Fuzz"));
    List<List<String>> choices =
        Stream.of(
                "get|count|del|incr|set|list",
                "F|S|N|TWIN",
                "[00]|['']|[k]|[long(1)]|[:]|",
                "|||[01]|['']|[bytes()]|[01][02]|[a][utf8('')]",
                "|||= 01|= ''|= int(1) with ttl = 0|by 2|prefix ''|from 01 to 00|starting bytes(ff)"
                    + "|as timeuuid|as 'CompositeType('|where a = 1|columns 0|reversed limit 1")
            .map(options -> List.of(options.split("\\|", -1)))
            .toList();
    Random random = new Random(4);
    int succeeded = 0;
    for (int i = 0; i < 1_500; i++) {
      List<String> parts =
          choices.stream().map(all -> all.get(random.nextInt(all.size()))).toList();
      String statement = String.join(" ", parts) + ";";
      try {
        shell.cli(statement);
        succeeded++;
      } catch (ShellException e) {
        assertThat(e.getMessage()).as(statement).doesNotContain("Exception", " failed: ", "null");
      }
    }
    assertThat(succeeded).isGreaterThan(50);
  }

  /** Setting a compaction threshold repeats it among the options, as cassandra-cli did. */
  private static KsDef comparable(KsDef keyspace) {
    keyspace
        .getCf_defs()
        .forEach(
            family ->
                family
                    .getCompaction_strategy_options()
                    .keySet()
                    .removeIf(option -> option.endsWith("_threshold")));
    return keyspace.setCf_defs(SchemaLookup.familiesOf(keyspace));
  }

  @Test
  void oldSpellingsOfSettingsKeepTheirMeaning() {
    String schema =
        shell.cli(
            """
            create keyspace Early with replication_factor = 1;
            use Early;
            create column family Made with compression_options = null;
            create column family Changed;
            update column family Changed with compression_options = null;
            show schema;
            """);

    assertThat(schema)
        .contains(
            "'SimpleStrategy'",
            "{replication_factor : 1}",
            "create column family Changed",
            "compression_options = null")
        .doesNotContain("Compressor");
  }
}
