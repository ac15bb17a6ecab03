package dev.heirloom.cql2;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import java.net.InetSocketAddress;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;

/** The same seeded statements on Cassandra 2.0 and on each back end. */
class Cql2ComparisonTest {
  private static final int CASES = Integer.getInteger("cql2.cases", 15);

  @Test
  void theEmbeddedStoreAnswersAsCassandra20() throws TException {
    try (Heirloom server = Heirloom.builder().start()) {
      compare(server.address(), "Cql2Embedded", CASES);
    }
  }

  @Test
  void theGatewayAnswersAsCassandra20() throws Exception {
    try (TestGateway gateway = TestGateway.before(RealCassandra.shared(Release.V5_0))) {
      compare(gateway.server().address(), "Cql2Gateway", CASES / 3);
    }
  }

  private static void compare(InetSocketAddress address, String keyspace, int cases)
      throws TException {
    RealCassandra cassandra = RealCassandra.shared(Release.V2_0);
    try (ThriftClient reference = ThriftClient.connect(cassandra.host(), cassandra.thriftPort());
        ThriftClient ours = ThriftClient.connect(address.getHostString(), address.getPort())) {
      BothServers twins = new BothServers(reference, ours);
      twins.agree(
          "CREATE KEYSPACE "
              + keyspace
              + " WITH strategy_class = SimpleStrategy AND strategy_options:replication_factor = 1");
      twins.agree("USE " + keyspace);
      for (int seed = 0; seed < cases; seed++) {
        twins.play(new RandomCql2(seed));
      }
      assertThat(twins.cellsCompared).isGreaterThan(50 * cases);
    }
  }

  private static final class BothServers {
    private final ThriftClient reference;
    private final ThriftClient ours;
    private boolean hasDeleted;
    private boolean counts;
    private int cellsCompared;

    BothServers(ThriftClient reference, ThriftClient ours) {
      this.reference = reference;
      this.ours = ours;
    }

    void play(RandomCql2 script) throws TException {
      hasDeleted = false;
      counts = script.counts();
      for (String statement : script.schema()) {
        assertThat(agree(statement)).as(statement).isNotNull();
      }

      for (int step = 0; step < 40; step++) {
        hasDeleted = step >= 20;
        String write = script.write(hasDeleted);
        assertThat(agree(write)).as(write).isNotNull();
        agree(script.select(!hasDeleted));
        agree(script.select(!hasDeleted));
      }
      agree("TRUNCATE " + script.family());
      agree("SELECT count(*) FROM " + script.family());
    }

    /** The answer that both gave, or null if both refused. */
    CqlResult agree(String statement) throws TException {
      CqlResult expected = answer(reference, statement);
      assertThat(answer(ours, statement)).as(statement).isEqualTo(expected);
      return expected;
    }

    private CqlResult answer(ThriftClient server, String statement) throws TException {
      try {
        CqlResult result =
            server.execute_cql_query(Bytes.ofUtf8(statement).toBuffer(), Compression.NONE);
        if (result.isSetRows()) {
          maskWhatIsLeftOpen(result);
        }
        return result;
      } catch (InvalidRequestException refused) {
        return null;
      }
    }

    /** Each server stamps counters itself, and may or may not remember a row that was deleted. */
    private void maskWhatIsLeftOpen(CqlResult result) {
      for (CqlRow row : result.rows) {
        cellsCompared += row.columns.size();
        if (counts) {
          row.columns.forEach(Column::unsetTimestamp);
        } else if (hasDeleted) {
          row.columns.removeIf(column -> !column.isSetValue());
        }
      }
      if (hasDeleted && !counts) {
        result.rows.removeIf(
            row -> row.columns.stream().allMatch(column -> column.timestamp == -1));
        result.schema.name_types.clear();
        result.schema.value_types.clear();
      }
    }
  }
}
