package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A connection to one server for each thread that wants one. */
public final class Connections implements AutoCloseable {
  private final ConnectionSettings settings;
  private final Map<Thread, CqlSession> sessions = new ConcurrentHashMap<>();

  private volatile boolean closed;

  public Connections(ConnectionSettings settings) {
    this.settings = settings;
  }

  /** The calling thread's. */
  public CqlSession get() {
    CqlSession session = sessions.get(Thread.currentThread());
    if (session == null) {
      session = new CqlSession(Retries.call(() -> HeirloomClient.connect(settings)));
      sessions.put(Thread.currentThread(), session);
    }
    if (closed) {
      // A task that outlives a failed job must not go on writing.
      session.client().close();
    }
    return session;
  }

  @Override
  public void close() {
    closed = true;
    sessions.values().forEach(session -> session.client().close());
  }
}
