package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Both Heirloom and a real Cassandra must give the answers in each transcript. */
class TranscriptsTest extends CqlTestBase {
  static Stream<String> transcripts() {
    return Transcript.NAMES.stream();
  }

  @ParameterizedTest
  @MethodSource("transcripts")
  void heirloomGivesTheRecordedAnswers(String name) throws Exception {
    assertReplays(name, cql);
  }

  /** How CQL tables look through Thrift, and the system tables, are defined by 2.2. */
  @ParameterizedTest
  @MethodSource("transcripts")
  void cassandraGivesThemToo(String name) throws Exception {
    RealCassandra cassandra =
        RealCassandra.shared(name.equals("thrift") ? Release.V2_2 : Release.V3_11);
    try (CqlConnection reference = new CqlConnection(cassandra.host(), cassandra.thriftPort())) {
      assertReplays(name, reference);
    }
  }

  private static void assertReplays(String name, CqlConnection connection) throws Exception {
    String recorded = Transcript.read(name);
    assertThat(new Transcript(connection, "cql_" + name).replay(recorded)).isEqualTo(recorded);
  }
}
