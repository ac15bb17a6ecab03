package dev.heirloom.store;

import dev.heirloom.gateway.ClusterSettings;
import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

class GatewayContractTest extends StoreContract {
  @Override
  protected Store open(Path directory) throws Exception {
    return GatewayStore.connect(
        new ClusterSettings(
            List.of(RealCassandra.shared(Release.V5_0).nativeAddress()), null, null, null));
  }

  @Override
  protected Set<Gap> gaps() {
    return EnumSet.allOf(Gap.class);
  }
}
