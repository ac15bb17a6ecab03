package dev.heirloom.client;

import dev.heirloom.client.HeirloomException.Kind;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.tls.Keystore;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * Where and how to connect. Start from {@link #of}; each {@code with} method returns a copy.
 *
 * @param host a name or an address
 * @param port the Thrift port
 * @param keyspace the keyspace to use from the start, if any
 * @param login who to log in as, if anyone
 * @param tls whom to trust, or null for a plain connection
 * @param timeout how long to wait for a connection, and for each answer
 * @param consistency the level of reads and writes
 */
public record ConnectionSettings(
    String host,
    int port,
    @Nullable String keyspace,
    @Nullable Login login,
    @Nullable SSLContext tls,
    Duration timeout,
    ConsistencyLevel consistency) {

  /**
   * Credentials, which print without the password.
   *
   * @param username the user's name
   * @param password the user's password
   */
  public record Login(String username, String password) {
    @Override
    public String toString() {
      return username;
    }
  }

  /** A plain connection without a login, with a timeout of a minute, at consistency ONE. */
  public static ConnectionSettings of(String host, int port) {
    return new ConnectionSettings(
        host, port, null, null, null, Duration.ofMinutes(1), ConsistencyLevel.ONE);
  }

  /** The same settings for another server. */
  public ConnectionSettings withAddress(String host, int port) {
    return new ConnectionSettings(host, port, keyspace, login, tls, timeout, consistency);
  }

  /** Starts in a keyspace, or in none. */
  public ConnectionSettings withKeyspace(@Nullable String keyspace) {
    return new ConnectionSettings(host, port, keyspace, login, tls, timeout, consistency);
  }

  /** Logs in on connecting. */
  public ConnectionSettings withLogin(String username, String password) {
    return new ConnectionSettings(
        host, port, keyspace, new Login(username, password), tls, timeout, consistency);
  }

  /** Uses TLS. The server's certificate must be trusted by the context, and must name the host. */
  public ConnectionSettings withTls(SSLContext tls) {
    return new ConnectionSettings(host, port, keyspace, login, tls, timeout, consistency);
  }

  /** Uses TLS, and trusts only the certificates in a PKCS #12 or JKS file. */
  public ConnectionSettings withTls(Path truststore, String password) {
    try {
      return withTls(Keystore.context(null, new Keystore(truststore, password)));
    } catch (IOException e) {
      throw new HeirloomException(Kind.ACCESS_DENIED, "TLS failed: " + e.getMessage(), e);
    }
  }

  /** Waits this long for a connection and for each answer. Zero waits for ever. */
  public ConnectionSettings withTimeout(Duration timeout) {
    return new ConnectionSettings(host, port, keyspace, login, tls, timeout, consistency);
  }

  /** Reads and writes at this level. */
  public ConnectionSettings withConsistency(ConsistencyLevel consistency) {
    return new ConnectionSettings(host, port, keyspace, login, tls, timeout, consistency);
  }

  /** The server as {@code host:port}. */
  public String address() {
    return host + ":" + port;
  }
}
