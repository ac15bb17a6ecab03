package dev.heirloom.shell.console;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A shell's link to its server. Statements can move it to another server or user. */
public final class ServerLink implements AutoCloseable {
  private final ConnectionSettings initial;
  private @Nullable HeirloomClient client;
  private @Nullable HeirloomException failureToOpen;
  private @Nullable CqlSession cql;
  private boolean isOwned;
  private boolean isPinned;

  /** A connection that is not open yet. */
  public ServerLink(ConnectionSettings settings) {
    this.initial = settings;
  }

  /** A connection through a client that its owner will close. It stays on that client's server. */
  public static ServerLink borrowing(HeirloomClient client) {
    ServerLink connection = new ServerLink(client.settings().withKeyspace(null));
    connection.client = client;
    connection.isPinned = true;
    return connection;
  }

  /** Throws what kept the connection from opening, if it never has. */
  public HeirloomClient client() {
    if (client == null) {
      throw failureToOpen == null ? new ShellException("Not connected") : failureToOpen;
    }
    return client;
  }

  /** Holds a failure back until something needs the client. */
  public void defer(HeirloomException failure) {
    failureToOpen = failure;
  }

  /** Why there is no client, if an attempt to open one failed and none has succeeded. */
  public Optional<HeirloomException> deferredFailure() {
    return client == null ? Optional.ofNullable(failureToOpen) : Optional.empty();
  }

  /** Whether a script may not move it to another server. */
  public boolean isPinned() {
    return isPinned;
  }

  public ConnectionSettings settings() {
    return client == null ? initial : client.settings();
  }

  public Optional<String> keyspace() {
    return Optional.ofNullable(client).map(open -> open.settings().keyspace());
  }

  /** The keyspace that the shell was asked to start in, as it was spelled. */
  public Optional<String> startingKeyspace() {
    return Optional.ofNullable(initial.keyspace());
  }

  /** Replaces the client with one that is in no keyspace. If that fails, the old one stays. */
  public void open(ConnectionSettings settings) {
    HeirloomClient opened = HeirloomClient.connect(settings.withKeyspace(null));
    close();
    client = opened;
    isOwned = true;
  }

  /** Thrift has no call for this, so it takes a new connection. */
  public void leaveKeyspace() {
    open(settings());
  }

  /** CQL3 on the present client. */
  public CqlSession cql() {
    if (cql == null || !cql.client().equals(client())) {
      cql = new CqlSession(client());
    }
    return cql;
  }

  /** Says where this leads, in cassandra-cli's words. */
  public String greeting() {
    String cluster = client().call(thrift -> thrift.describe_cluster_name());
    return "Connected to: \"%s\" on %s/%s".formatted(cluster, settings().host(), settings().port());
  }

  @Override
  public void close() {
    if (client != null && isOwned) {
      client.close();
    }
  }
}
