package dev.heirloom.store;

import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.RocksSettings;
import dev.heirloom.rocks.RocksStore;
import dev.heirloom.testing.ServerProcess;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;

class RocksContractTest extends StoreContract {
  @Override
  protected Store open(Path directory) throws Exception {
    return RocksStore.open(
        directory, RocksSettings.DEFAULTS, new Timestamps(InstantSource.system()));
  }

  /** Background work holds cursors too, but never for long. */
  @AfterEach
  void noCursorIsLeftOpen() {
    ServerProcess.awaitThat(() -> ((RocksStore) subject().store()).openCursors() == 0);
  }

  @Override
  protected Set<Gap> gaps() {
    return Set.of();
  }
}
