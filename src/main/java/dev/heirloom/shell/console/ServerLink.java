package dev.heirloom.shell.console;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A shell's link to its server. Statements can move it to another server or user. */
public final class ServerLink implements AutoCloseable {
  private final ConnectionSettings initial;
  private @Nullable HeirloomClient client;
  private @Nullable HeirloomException failureToOpen;
  private boolean isOwned;

  /** A connection that is not open yet. */
  public ServerLink(ConnectionSettings settings) {
    this.initial = settings;
  }

  /** A connection through a client that its owner will close. */
  public static ServerLink borrowing(HeirloomClient client) {
    ServerLink connection = new ServerLink(client.settings().withKeyspace(null));
    connection.client = client;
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

  public CqlResult query(String cql) {
    return query(cql, client().consistency());
  }

  /** Selects a keyspace's rows, all text, from a table that describes the schema. */
  public List<List<String>> schemaRows(String columnsAndTable, String keyspace) {
    String cql =
        "SELECT %s WHERE keyspace_name = %s".formatted(columnsAndTable, CqlText.quote(keyspace));
    return query(cql, ConsistencyLevel.ONE).getRows().stream()
        .map(
            row ->
                row.getColumns().stream()
                    .map(column -> Bytes.wrap(column.bufferForValue()).toUtf8())
                    .toList())
        .toList();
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

  private CqlResult query(String cql, ConsistencyLevel level) {
    ByteBuffer text = Bytes.ofUtf8(cql).toBuffer();
    return client().call(thrift -> thrift.execute_cql3_query(text, Compression.NONE, level));
  }
}
