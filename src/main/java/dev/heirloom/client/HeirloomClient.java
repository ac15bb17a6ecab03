package dev.heirloom.client;

import dev.heirloom.client.HeirloomException.Kind;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.NotFoundException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A connection to Heirloom, or to a Cassandra that speaks Thrift.
 *
 * <pre>{@code
 * var settings = ConnectionSettings.of("127.0.0.1", 9160).withKeyspace("Tutorial");
 * try (HeirloomClient client = HeirloomClient.connect(settings)) {
 *   Row all = client.family("CountryStateCity").row("ALL");
 *   for (Cell city : all.slice(ColumnRange.prefix("US", "CA"))) {
 *     System.out.println(city.nameText() + " = " + city.valueText());
 *   }
 * }
 * }</pre>
 *
 * <p>Threads may share a client, and their calls then take turns. A failed call throws {@link
 * HeirloomException} and is never repeated; if it lost the connection, the next call opens another.
 * Interrupting a thread fails the call that it is waiting for, and leaves its flag set.
 */
public final class HeirloomClient implements AutoCloseable {
  private final AtomicLong latestTimestamp = new AtomicLong();
  private volatile ConnectionSettings settings;
  private volatile ThriftSocket socket;
  private volatile boolean closed;

  private HeirloomClient(ConnectionSettings settings) {
    this.settings = settings;
    this.socket = ThriftSocket.open(settings);
  }

  /** Connects without a login or TLS. */
  public static HeirloomClient connect(String host, int port) {
    return connect(ConnectionSettings.of(host, port));
  }

  /** Connects, logs in and enters the keyspace, as the settings ask. */
  public static HeirloomClient connect(ConnectionSettings settings) {
    return new HeirloomClient(settings);
  }

  /** The settings that would open another connection in this one's present state. */
  public ConnectionSettings settings() {
    return settings;
  }

  /** Enters a keyspace. Families obtained in another keyspace stop working until it is back. */
  public synchronized void use(String keyspace) {
    run(thrift -> thrift.set_keyspace(keyspace));
    settings = settings.withKeyspace(keyspace);
  }

  /** Sets the level of later reads and writes. */
  public synchronized void setConsistency(ConsistencyLevel level) {
    settings = settings.withConsistency(level);
  }

  /** The level of reads and writes. */
  public ConsistencyLevel consistency() {
    return settings.consistency();
  }

  /** A keyspace's definition, with those of its families. */
  public KsDef describeKeyspace(String name) {
    return call(
        thrift -> {
          try {
            return thrift.describe_keyspace(name);
          } catch (NotFoundException e) {
            throw new HeirloomException(Kind.NOT_FOUND, "Keyspace " + name + " does not exist", e);
          }
        });
  }

  /** The present keyspace, or a {@link HeirloomException} if there is none. */
  public String keyspace() {
    String keyspace = settings.keyspace();
    if (keyspace == null) {
      throw new HeirloomException(Kind.INVALID_REQUEST, "Choose a keyspace first");
    }
    return keyspace;
  }

  /** A column family of the present keyspace, as the server defines it now. */
  public ColumnFamily family(String name) {
    String keyspace = keyspace();
    List<CfDef> families = describeKeyspace(keyspace).getCf_defs();
    for (CfDef family : families) {
      if (family.getName().equals(name)) {
        return family(FamilyDefinition.of(family));
      }
    }
    List<String> names = families.stream().map(CfDef::getName).sorted().toList();
    throw HeirloomException.noFamily(keyspace, name, names);
  }

  /** A column family whose definition is at hand. This asks the server nothing. */
  public ColumnFamily family(FamilyDefinition definition) {
    return new ColumnFamily(this, definition);
  }

  /** Microseconds since the epoch, greater than any that this client gave before. */
  public long nextTimestamp() {
    long micros = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return latestTimestamp.updateAndGet(latest -> Math.max(latest + 1, micros));
  }

  /**
   * Makes a raw Thrift call. Thrift's exceptions become the cause of a {@link HeirloomException}.
   * Change the keyspace with {@link #use}, so that a new connection returns to it.
   */
  public synchronized <T extends @Nullable Object> T call(ThriftCall<T> call) {
    if (!closed && !socket.isOpen()) {
      socket = ThriftSocket.open(settings);
    }
    if (closed) {
      // Another thread may have closed the client while this one was connecting.
      socket.close();
      throw new IllegalStateException("The client is closed");
    }
    return socket.call(call);
  }

  /** Like {@link #call}, for a method without an answer. */
  public void run(ThriftCall.Action action) {
    call(action.asCall());
  }

  /** Closes the connection, which fails a call that another thread is waiting for. */
  @Override
  public void close() {
    closed = true;
    socket.close();
  }
}
