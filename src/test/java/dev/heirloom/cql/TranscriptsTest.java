package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both Heirloom and a real Cassandra must give the answers in each transcript. */
class TranscriptsTest extends CqlTestBase {
  /** These show how tables look through Thrift, and what only 2.2 allows. */
  private static final Set<String> RECORDED_FROM_2_2 = Set.of("thrift", "old");

  /**
   * How the lines start that 2.2 gets wrong. It takes a row that is not the first, it hangs up, and
   * it stores nested collections in a form that it cannot read.
   */
  private static final List<String> DEFECTS_OF_2_2 =
      List.of(
          "SELECT k, c, count(*) FROM ranked WHERE k IN (1, 2, 3) ORDER BY c DESC",
          "UPDATE c SET l = fromJson('[7]')",
          "INSERT INTO c JSON '{\"k\": 1, \"c\": 1, \"l\": [2, 1]");

  private Heirloom as311;

  static Stream<String> transcripts() {
    return Transcript.NAMES.stream();
  }

  @BeforeAll
  void startAs311() {
    as311 = Heirloom.builder().release("3.11").start();
  }

  @AfterAll
  void stopAs311() {
    as311.close();
  }

  /** Cassandra 2.2 has no GROUP BY and no CAST, which is all that "groups" is about. */
  static Stream<String> recordedFrom311() {
    return transcripts()
        .filter(name -> !RECORDED_FROM_2_2.contains(name) && !name.equals("groups"));
  }

  @ParameterizedTest
  @MethodSource("transcripts")
  void heirloomGivesTheRecordedAnswers(String name) throws Exception {
    try (CqlConnection own = new CqlConnection(RECORDED_FROM_2_2.contains(name) ? server : as311)) {
      assertReplays(name, new Transcript(own, "cql_" + name, false));
    }
  }

  @ParameterizedTest
  @MethodSource("transcripts")
  void cassandraGivesThemToo(String name) throws Exception {
    try (CqlConnection reference =
        connectTo(RECORDED_FROM_2_2.contains(name) ? Release.V2_2 : Release.V3_11)) {
      assertReplays(name, new Transcript(reference, "cql_" + name, true));
    }
  }

  /** Heirloom skips each line that 2.2 refuses, so the two go on holding the same rows. */
  @ParameterizedTest
  @MethodSource("recordedFrom311")
  void whateverCassandra22AcceptsGivesItsAnswer(String name) throws Exception {
    try (CqlConnection reference = connectTo(Release.V2_2)) {
      Transcript theirs = new Transcript(reference, "cql22_" + name, true);
      Transcript ours = new Transcript(cql, "cql22_" + name, false);
      int compared = 0;
      for (String line : Transcript.commands(name)) {
        List<String> expected =
            DEFECTS_OF_2_2.stream().anyMatch(line::startsWith)
                ? List.of(Transcript.REFUSED)
                : theirs.answer(line);
        if (!expected.toString().contains(Transcript.REFUSED)) {
          assertThat(ours.answer(line)).as(line).isEqualTo(expected);
          compared++;
        }
      }
      assertThat(compared).isGreaterThan(5);
    }
  }

  private static CqlConnection connectTo(Release release) throws TException {
    RealCassandra cassandra = RealCassandra.shared(release);
    return new CqlConnection(cassandra.host(), cassandra.thriftPort());
  }

  private static void assertReplays(String name, Transcript transcript) throws Exception {
    String recorded = Transcript.read(name);
    assertThat(transcript.replay(recorded)).isEqualTo(recorded);
  }
}
