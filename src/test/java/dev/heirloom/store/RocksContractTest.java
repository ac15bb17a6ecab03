package dev.heirloom.store;

import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Set;

class RocksContractTest extends StoreContract {
  @Override
  protected Store open(Path directory) throws Exception {
    return RocksStore.open(
        directory, RocksSettings.DEFAULTS, new Timestamps(InstantSource.system()));
  }

  @Override
  protected Set<Gap> gaps() {
    return Set.of();
  }
}
