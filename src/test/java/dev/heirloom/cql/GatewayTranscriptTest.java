package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** CQL on column families gives 2.2's answers through a gateway too. */
class GatewayTranscriptTest {
  @ParameterizedTest
  @MethodSource("dev.heirloom.testing.TestGateway#releases")
  void familiesLookAsTheyDidIn22(Release release) throws Exception {
    String all = Transcript.read("thrift");
    // The lines before and after these are about the cells of a CQL table, which is a declared gap.
    String recorded =
        all.substring(all.indexOf("> CREATE TABLE d "), all.indexOf("> CREATE INDEX cql_by_value"));
    try (TestGateway gateway = TestGateway.before(RealCassandra.shared(release));
        CqlConnection cql = new CqlConnection(gateway.host(), gateway.port())) {
      assertThat(new Transcript(cql, "cql_gateway", false).replay(recorded)).isEqualTo(recorded);
    }
  }
}
