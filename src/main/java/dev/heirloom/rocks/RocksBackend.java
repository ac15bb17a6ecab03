package dev.heirloom.rocks;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.plan.StoreEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.server.Backend;
import dev.heirloom.store.Gap;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import io.micrometer.core.instrument.Gauge;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/** The embedded store as a server's back end. It offers backups for as long as it is open. */
public final class RocksBackend implements Backend {
  private final Path directory;
  private final RocksStore store;
  private final BackupSocket backups;

  public RocksBackend(Path directory, RocksSettings settings, Timestamps clock) throws IOException {
    this.directory = directory;
    this.store = RocksStore.open(directory, settings, clock);
    try {
      this.backups = BackupSocket.open(directory, store::backup);
    } catch (IOException e) {
      store.close();
      throw e;
    }
  }

  @Override
  public Store store() {
    return store;
  }

  @Override
  public QueryEngine queryEngine(Timestamps clock, Topology topology) {
    return new StoreEngine(store, clock, topology);
  }

  @Override
  public Set<Gap> gaps() {
    return Set.of();
  }

  @Override
  public List<Gauge> gauges() {
    return List.of(new Gauge("storage.bytes", "The size of the data on disk", store::diskBytes));
  }

  @Override
  public String describe() {
    return directory.toString();
  }

  @Override
  public void close() throws IOException {
    try (store) {
      backups.close();
    }
  }
}
