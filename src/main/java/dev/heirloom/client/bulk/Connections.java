package dev.heirloom.client.bulk;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A connection to one server for each thread that wants one. */
public final class Connections implements AutoCloseable {
  private final ConnectionSettings settings;
  private final Map<Thread, HeirloomClient> clients = new ConcurrentHashMap<>();

  private volatile boolean closed;

  public Connections(ConnectionSettings settings) {
    this.settings = settings;
  }

  /** The calling thread's. */
  public HeirloomClient get() {
    HeirloomClient client = clients.get(Thread.currentThread());
    if (client == null) {
      client = Retries.call(() -> HeirloomClient.connect(settings));
      clients.put(Thread.currentThread(), client);
    }
    if (closed) {
      // A task that outlives a failed job must not go on writing.
      client.close();
    }
    return client;
  }

  @Override
  public void close() {
    closed = true;
    clients.values().forEach(HeirloomClient::close);
  }
}
