package dev.heirloom.gateway;

import dev.heirloom.store.Gap;
import dev.heirloom.store.Store;
import dev.heirloom.store.StoreContract;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Set;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/**
 * The store's contract through gateways to other clusters than one 5.0 node. It must be asked for.
 */
@EnabledIfEnvironmentVariable(named = TestGateway.RELEASES, matches = ".+")
class OtherClustersTest {

  @Nested
  class OneOldNode extends StoreContract {
    /** Cassandra 3.11 still breaks ties as 2.2 does. */
    @Override
    protected Set<Gap> gaps() {
      return EnumSet.complementOf(EnumSet.of(Gap.OTHER_TIES));
    }

    @Override
    protected Store open(Path directory) throws IOException {
      return GatewayStore.connect(TestGateway.settingsFor(RealCassandra.shared(Release.V3_11)));
    }
  }

  @Nested
  class TwoNodesWithVnodes extends StoreContract {
    @AutoClose private RealCassandra first;
    @AutoClose private RealCassandra second;

    @Override
    protected Store open(Path directory) throws IOException {
      first = node("127.0.3.41").start();
      second = node("127.0.3.42").join(first).start();
      Awaitility.await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> first.log().contains("is now UP") && second.log().contains("is now UP"));
      return GatewayStore.connect(TestGateway.settingsFor(first));
    }

    @Override
    protected Set<Gap> gaps() {
      return EnumSet.allOf(Gap.class);
    }

    private RealCassandra.Builder node(String host) {
      return RealCassandra.builder(Release.V5_0)
          .host(host)
          .set("num_tokens", 16)
          .set("auto_bootstrap", false);
    }
  }
}
