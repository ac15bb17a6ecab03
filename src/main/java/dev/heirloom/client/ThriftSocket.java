package dev.heirloom.client;

import dev.heirloom.client.ConnectionSettings.Login;
import dev.heirloom.client.HeirloomException.Kind;
import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.thrift.AuthenticationRequest;
import dev.heirloom.thrift.AuthorizationException;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.thrift.SchemaDisagreementException;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.nio.channels.SocketChannel;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TIOStreamTransport;
import org.apache.thrift.transport.TTransportException;
import org.apache.thrift.transport.layered.TFastFramedTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.jspecify.annotations.Nullable;

/** One socket. It turns failures into {@link HeirloomException}, and closes once out of step. */
final class ThriftSocket implements AutoCloseable {
  /**
   * Cassandra sends a page of any size, which must not fill the heap. This is also below the length
   * that a TLS or HTTP reply seems to announce when it is read as a frame.
   */
  private static final int LARGEST_ANSWER =
      (int) Math.min(256 << 20, Runtime.getRuntime().maxMemory() / 4);

  private final ConnectionSettings settings;
  private final Socket socket;
  private final Cassandra.Client thrift;
  private boolean hasAnswered;

  private ThriftSocket(ConnectionSettings settings) throws IOException, TException {
    this.settings = settings;
    // Unlike a plain socket, a channel's gives up when its thread is interrupted.
    socket = SocketChannel.open().socket();
    try {
      thrift = connect();
    } catch (IOException | TException | RuntimeException e) {
      close();
      throw e;
    }
  }

  /** Connects, logs in and enters the keyspace. */
  static ThriftSocket open(ConnectionSettings settings) {
    ThriftSocket opened;
    try {
      opened = new ThriftSocket(settings);
    } catch (IOException | TException | IllegalArgumentException e) {
      throw new HeirloomException(
          Kind.CONNECTION, "Cannot connect to " + settings.address() + ": " + advice(e), e);
    }
    try {
      opened.call(opened::greet);
      opened.hasAnswered = true;
      return opened;
    } catch (HeirloomException e) {
      opened.close();
      throw e;
    }
  }

  <T extends @Nullable Object> T call(ThriftCall<T> call) {
    try {
      return call.on(thrift);
    } catch (TException e) {
      throw failure(e);
    } catch (HeirloomException e) {
      throw e;
    } catch (RuntimeException e) {
      // Half a request may be waiting in the frame.
      close();
      throw e;
    }
  }

  boolean isOpen() {
    return !socket.isClosed();
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException ignored) {
      // Every call has been answered or has failed, so nothing is left to lose.
    }
  }

  private Cassandra.Client connect() throws IOException, TException {
    int timeout = (int) Math.min(settings.timeout().toMillis(), Integer.MAX_VALUE);
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(timeout);
    socket.connect(new InetSocketAddress(settings.host(), settings.port()), timeout);
    SSLContext tls = settings.tls();
    Socket channel = tls == null ? socket : secure(tls);
    TConfiguration limits =
        new TConfiguration(
            LARGEST_ANSWER + Integer.BYTES, LARGEST_ANSWER, TConfiguration.DEFAULT_RECURSION_DEPTH);
    TIOStreamTransport streams =
        new TIOStreamTransport(
            limits, new BufferedInputStream(channel.getInputStream()), channel.getOutputStream());
    // The fast transport reuses its buffer. That suits requests but not answers, whose cells keep
    // pointing into the buffer that they were read from.
    return new Cassandra.Client(
        new TBinaryProtocol(new TFramedTransport(streams, LARGEST_ANSWER)),
        new TBinaryProtocol(new TFastFramedTransport(streams)));
  }

  private Socket secure(SSLContext tls) throws IOException {
    SSLSocket secured =
        (SSLSocket)
            tls.getSocketFactory().createSocket(socket, settings.host(), settings.port(), true);
    SSLParameters parameters = secured.getSSLParameters();
    parameters.setEndpointIdentificationAlgorithm("HTTPS");
    secured.setSSLParameters(parameters);
    secured.startHandshake();
    return secured;
  }

  /** Asks for the version first, so that a password goes only to something that speaks Thrift. */
  private String greet(Cassandra.Iface server) throws TException {
    String version = server.describe_version();
    Login login = settings.login();
    if (login != null) {
      server.login(
          new AuthenticationRequest(
              Map.of("username", login.username(), "password", login.password())));
    }
    if (settings.keyspace() != null) {
      server.set_keyspace(settings.keyspace());
    }
    return version;
  }

  private static String advice(Exception e) {
    if (Thread.currentThread().isInterrupted()) {
      return "interrupted";
    }
    if (e instanceof UnknownHostException) {
      return "the host is unknown";
    }
    return e instanceof SSLException
        ? "TLS failed (" + e.getMessage() + "). Check the truststore, and that the server uses TLS"
        : e.getMessage() + ". Is the server running there?";
  }

  private HeirloomException failure(TException e) {
    if (e instanceof InvalidRequestException invalid) {
      return new HeirloomException(Kind.INVALID_REQUEST, invalid.getWhy(), e);
    } else if (e instanceof AuthenticationException denied) {
      return new HeirloomException(Kind.ACCESS_DENIED, "Login failed: " + denied.getWhy(), e);
    } else if (e instanceof AuthorizationException denied) {
      return new HeirloomException(Kind.ACCESS_DENIED, denied.getWhy(), e);
    } else if (e instanceof NotFoundException) {
      return new HeirloomException(Kind.NOT_FOUND, "Not found", e);
    } else if (e instanceof UnavailableException) {
      return new HeirloomException(
          Kind.UNAVAILABLE, "Too few replicas are up for this consistency level", e);
    } else if (e instanceof SchemaDisagreementException) {
      return new HeirloomException(Kind.UNAVAILABLE, "The nodes disagree about the schema", e);
    } else if (e instanceof TimedOutException) {
      return new HeirloomException(Kind.TIMED_OUT, "The replicas did not answer in time", e);
    }
    close();
    return breakdown(e);
  }

  private HeirloomException breakdown(TException e) {
    String server = settings.address();
    if (e instanceof TApplicationException) {
      return new HeirloomException(Kind.SERVER_ERROR, server + " failed: " + e.getMessage(), e);
    }
    if (Thread.currentThread().isInterrupted()) {
      return new HeirloomException(Kind.CONNECTION, "A call to " + server + " was interrupted", e);
    }
    if (e.getCause() instanceof SocketTimeoutException) {
      return new HeirloomException(
          Kind.TIMED_OUT,
          "%s did not answer within %d ms".formatted(server, settings.timeout().toMillis()),
          e);
    }
    if (!hasAnswered) {
      return new HeirloomException(
          Kind.CONNECTION,
          server + " did not answer in Thrift. Is that its Thrift port, and does it need TLS?",
          e);
    }
    // libthrift calls a frame past the limit corrupt.
    if (e instanceof TTransportException transport
        && transport.getType() == TTransportException.CORRUPTED_DATA) {
      return new HeirloomException(
          Kind.INVALID_REQUEST,
          "The answer is larger than the %d MiB that this client takes; %s"
              .formatted(LARGEST_ANSWER >> 20, Pager.TOO_LARGE),
          e);
    }
    return e instanceof TTransportException
        ? new HeirloomException(Kind.CONNECTION, "The connection to " + server + " was lost", e)
        : new HeirloomException(
            Kind.SERVER_ERROR, "A call to " + server + " broke down: " + e.getMessage(), e);
  }
}
