package dev.heirloom.testkit;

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
public final class TemporaryServer implements AutoCloseable {
  private final AtomicReference<Duration> ahead = new AtomicReference<>(Duration.ZERO);
  private final List<Consumer<HeirloomClient>> steps;
  private final Heirloom server;
  private volatile HeirloomClient client;

  /** Starts an empty server. The steps run at each {@link #reset}. */
  public TemporaryServer(Heirloom.Builder settings, List<Consumer<HeirloomClient>> steps) {
    this.steps = steps;
    server = settings.clock(() -> Instant.now().plus(ahead.get())).start();
    client = HeirloomClient.connect(server.host(), server.port());
  }

  public Heirloom server() {
    return server;
  }

  /** A client in the keyspace that the steps last used. It lasts until the next reset. */
  public HeirloomClient client() {
    return client;
  }

  /** Moves the clock that expires cells ahead. It keeps ticking. */
  public void advanceClock(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("The clock only moves ahead, not by " + time);
    }
    ahead.accumulateAndGet(time, Duration::plus);
  }

  /** Drops the keyspaces rather than restarting, so that applications' pools stay connected. */
  public synchronized void reset() {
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
  public synchronized void close() {
    client.close();
    server.close();
  }
}
