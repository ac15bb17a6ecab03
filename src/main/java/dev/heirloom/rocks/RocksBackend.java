package dev.heirloom.rocks;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.plan.StoreEngine;
import dev.heirloom.model.Timestamps;
import dev.heirloom.server.Backend;
import dev.heirloom.store.Gap;
import dev.heirloom.store.Store;
import dev.heirloom.store.Topology;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The embedded store as a server's back end. Commands can reach it while it is open. */
public final class RocksBackend implements Backend {
  private final Path directory;
  private final RocksStore store;
  private final AdminSocket admin;

  public RocksBackend(Path directory, RocksSettings settings, Timestamps clock) throws IOException {
    this.directory = directory;
    this.store = RocksStore.open(directory, settings, clock);
    try {
      this.admin = new AdminSocket(store);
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
    return List.of(
        new Gauge("storage.bytes", "The size of the data on disk", store::diskBytes),
        new Gauge("backup.age.seconds", "The age of the last backup", this::secondsSinceBackup));
  }

  /** Infinite if there has been none, so that an alert on old backups covers that too. */
  private double secondsSinceBackup() {
    return store
        .directory()
        .lastBackup()
        .map(taken -> (double) Duration.between(taken, Instant.now()).toSeconds())
        .orElse(Double.POSITIVE_INFINITY);
  }

  @Override
  public String describe() {
    return directory.toString();
  }

  @Override
  public void close() throws IOException {
    try (store) {
      admin.close();
    }
  }
}
