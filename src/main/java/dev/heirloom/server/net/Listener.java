package dev.heirloom.server.net;

import dev.heirloom.server.Limits;
import dev.heirloom.server.Threads;
import dev.heirloom.server.ThrottledLog;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * A server's ports, which share one limit on connections and one memory budget. Each connection
 * gets a thread that blocks on its socket, which is the cheapest way to serve a call: one read, one
 * write and no hand-over.
 */
public final class Listener implements AutoCloseable {
  private static final int BACKLOG = 1_024;

  /** Below this the limit on descriptors is not looked up, which would slow the first call. */
  private static final int FEW_CONNECTIONS = 32;

  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(100);
  private static final Duration TIME_TO_TAKE_ANSWERS = Duration.ofSeconds(10);

  private final List<Port> ports = new ArrayList<>();
  private final Limits limits;
  private final @Nullable SSLContext tls;
  private final MemoryBudget budget;
  private final ThrottledLog log = new ThrottledLog(Listener.class);
  private final Map<Connection, Thread> connections = new ConcurrentHashMap<>();

  public Listener(Limits limits, @Nullable SSLContext tls) {

    this.limits = limits;
    this.tls = tls;
    this.budget = new MemoryBudget(limits.bufferedBytes());
  }

  /** Takes a port. Clients that connect wait until {@link Port#start}. */
  public Port bind(InetSocketAddress address) throws IOException {
    try {
      Port port = new Port(new ServerSocket(address.getPort(), BACKLOG, address.getAddress()));
      ports.add(port);
      return port;
    } catch (BindException e) {
      throw new IOException(
          "cannot listen on %s:%d (%s): stop what uses it, or choose another address or port"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  /** One port that has been taken. It closes with its listener. */
  public final class Port {
    private final ServerSocket socket;
    private @Nullable Thread acceptor;

    private Port(ServerSocket socket) {
      this.socket = socket;
    }

    public void start(Protocol protocol) {
      acceptor =
          Threads.daemon("accept-" + socket.getLocalPort(), () -> acceptAll(socket, protocol));
      acceptor.start();
    }

    public InetSocketAddress address() {
      return new InetSocketAddress(socket.getInetAddress(), socket.getLocalPort());
    }
  }

  public int connectionCount() {
    return connections.size();
  }

  /** The memory now held by large requests and answers. */
  public long bufferedBytes() {
    return budget.used();
  }

  private void acceptAll(ServerSocket socket, Protocol protocol) {
    while (!socket.isClosed()) {
      try {
        admit(socket.accept(), protocol);
      } catch (IOException | OutOfMemoryError e) {
        if (!socket.isClosed()) {
          log.warn("Cannot accept a connection; check the limits on files and threads: " + e);
          LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
        }
      }
    }
  }

  private synchronized void admit(Socket client, Protocol protocol) {
    Connection connection = new Connection(client, limits, budget, log);
    int open = connections.size();
    if (open >= limits.connections()
        || (open >= FEW_CONNECTIONS && open >= Limits.descriptors() / 2)) {
      log.warn(
          "Closed %s: %d are open, which is the limit; see --max-connections and `ulimit -n`"
              .formatted(connection, open));
      connection.abort();
      return;
    }
    Thread thread = Threads.daemon("client-" + client.getPort(), () -> serve(connection, protocol));
    connections.put(connection, thread);
    try {
      thread.start();
    } catch (OutOfMemoryError e) {
      connections.remove(connection);
      connection.abort();
      throw e;
    }
  }

  private void serve(Connection connection, Protocol protocol) {
    try {
      connection.serve(protocol, tls);
    } finally {
      connections.remove(connection);
    }
  }

  /**
   * Frees the ports, and returns once the calls in flight are answered and all threads are gone.
   */
  @Override
  public void close() throws IOException {
    for (Port port : ports) {
      port.socket.close();
      if (port.acceptor != null) {
        Threads.awaitEnd(port.acceptor);
      }
    }
    List<Thread> threads = List.copyOf(connections.values());
    connections.keySet().forEach(Connection::stop);
    Threads.awaitEnd(threads, TIME_TO_TAKE_ANSWERS);
    connections.keySet().forEach(Connection::abort);
    threads.forEach(Threads::awaitEnd);
  }
}
