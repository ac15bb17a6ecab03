package dev.heirloom.server.net;

import static java.util.Objects.requireNonNull;

import dev.heirloom.server.Limits;
import dev.heirloom.server.ThrottledLog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One client's socket, which has a thread of its own. */
public final class Connection {
  private static final Logger LOG = LoggerFactory.getLogger(Connection.class);

  private final Socket socket;
  private final Limits limits;
  private final ThrottledLog log;
  private final MemoryBudget budget;

  /** The socket, or the TLS on top of it. */
  private Socket stream;

  private FrameWriter.@Nullable Output output;
  private volatile boolean stopping;

  Connection(Socket socket, Limits limits, MemoryBudget budget, ThrottledLog log) {
    this.socket = socket;
    this.limits = limits;
    this.log = log;
    this.budget = budget;
    this.stream = socket;
  }

  /** Answers calls until the client leaves, misbehaves or is told to stop. */
  void serve(Protocol protocol, @Nullable SSLContext tls) {
    try (Socket opened = tls == null ? socket : secure(tls)) {
      stream = opened;
      output = new FrameWriter.Output(opened.getOutputStream());
      socket.setTcpNoDelay(true);
      socket.setKeepAlive(true);
      protocol.serve(this);
    } catch (ProtocolException e) {
      logClosing(String.valueOf(e.getMessage()));
    } catch (SSLException e) {
      logClosing("this port needs TLS, which failed: " + e.getMessage());
    } catch (IOException e) {
      LOG.trace("{} has gone", this, e);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      log.error("Closed " + this + " after a fault", e);
    } finally {
      abort();
    }
  }

  private Socket secure(SSLContext tls) throws IOException {
    return tls.getSocketFactory().createSocket(socket, null, true);
  }

  public InetAddress peer() {
    return socket.getInetAddress();
  }

  /** The address at which the client reached this server. */
  public InetAddress local() {
    return socket.getLocalAddress();
  }

  /** Whether the server is shutting down, so that no further request should be read. */
  public boolean isStopping() {
    return stopping;
  }

  /** Whether it is stopping, and still has time to answer the calls in flight. */
  boolean isDraining() {
    return stopping && !socket.isClosed();
  }

  /** A share of the memory budget, for one request at a time. */
  public MemoryBudget.Lease newLease() {
    return budget.lease(this::evict);
  }

  /** The connection's input. Ask for it once. */
  public FrameReader newReader() throws IOException {
    return new FrameReader(stream);
  }

  /** Several writers may share the connection, each on one thread at a time. */
  public FrameWriter newWriter(MemoryBudget.Lease lease, int headerBytes) {
    return new FrameWriter(requireNonNull(output), lease, headerBytes, limits.answerBytes());
  }

  /** Logs that a request was refused unread. */
  public void logRefusal(String reason) {
    log.warn("Refused a request on " + this + ": " + reason);
  }

  /** Ends the connection once the call in flight, if any, is answered. */
  void stop() {
    stopping = true;
    try {
      socket.shutdownInput();
    } catch (IOException e) {
      abort();
    }
  }

  /** Ends the connection now. This closes the socket under any TLS, so it never blocks. */
  public void abort() {
    try {
      socket.close();
    } catch (IOException e) {
      LOG.debug("Could not close {}", this, e);
    }
  }

  private void evict() {
    if (!socket.isClosed()) {
      logClosing("it stalled in a large request or answer while others needed the memory");
      abort();
    }
  }

  private void logClosing(String reason) {
    if (!stopping) {
      log.warn("Closed " + this + ": " + reason);
    }
  }

  @Override
  public String toString() {
    return "the connection from "
        + socket.getInetAddress().getHostAddress()
        + ":"
        + socket.getPort();
  }
}
