package dev.heirloom.junit;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.KsDef;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/** A running server with a clock that moves, which can be put back as it was set up. */
final class Fixture implements AutoCloseable {
  private final AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);
  private final Heirloom server;
  private volatile HeirloomClient client;

  Fixture(Heirloom.Builder settings) {
    server = settings.clock(() -> Instant.now().plus(ahead.get())).start();
    client = HeirloomClient.connect(server.host(), server.port());
  }

  Heirloom server() {
    return server;
  }

  HeirloomClient client() {
    return client;
  }

  void advanceClock(Duration time) {
    ahead.accumulateAndGet(time, Duration::plus);
  }

  /** Drops the keyspaces rather than restarting, so that applications' pools stay connected. */
  void reset(List<Consumer<HeirloomClient>> steps) {
    client.close();
    client = HeirloomClient.connect(server.host(), server.port());
    for (KsDef keyspace : client.call(Cassandra.Iface::describe_keyspaces)) {
      if (!Schema.isSystemKeyspace(keyspace.getName())) {
        client.call(thrift -> thrift.system_drop_keyspace(keyspace.getName()));
      }
    }
    ahead.set(Duration.ZERO);
    steps.forEach(step -> step.accept(client));
  }

  @Override
  public void close() {
    client.close();
    server.close();
  }
}
