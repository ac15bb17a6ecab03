package dev.heirloom.nativeapi;

import dev.heirloom.cql.Result.SchemaChanged;
import dev.heirloom.cql.Result.SchemaChanged.Action;
import dev.heirloom.cql.Result.SchemaChanged.Target;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.FrameWriter;
import dev.heirloom.store.Catalog;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.UserType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.BiConsumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Tells one client of changes to the schema. It compares schemas, so it does not matter which port
 * or which server made a change, and nothing piles up for a client that is slow to read.
 */
final class SchemaEvents implements AutoCloseable {
  private static final int POLL_MILLIS = 100;
  private static final int EVENT_STREAM = -1;

  private final Catalog catalog;
  private final Connection connection;
  private final CallThreads workers;
  private @Nullable Future<?> polling;

  /** What the client knows of, or null while it is being told more. */
  private volatile @Nullable Schema announced;

  SchemaEvents(Catalog catalog, Connection connection, CallThreads workers) {
    this.catalog = catalog;
    this.connection = connection;
    this.workers = workers;
  }

  void subscribe(int version, Permissions permissions) {
    if (polling == null) {
      announced = catalog.schema();
      polling = workers.repeat(() -> poll(version, permissions), POLL_MILLIS);
    }
  }

  private void poll(int version, Permissions permissions) {
    Schema before = announced;
    Schema after = catalog.schema();
    if (before != null && !before.version().equals(after.version())) {
      announced = null;
      workers.start(
          () -> {
            send(changes(before, after), version, permissions);
            announced = after;
          },
          connection::abort);
    }
  }

  private void send(List<SchemaChanged> changes, int version, Permissions permissions) {
    FrameWriter writer = connection.newWriter(connection.newLease(), 0);
    try {
      for (SchemaChanged change : changes) {
        if (permissions.maySee(change.keyspace())) {
          Response event = new Response(new ByteSink(), version, EVENT_STREAM);
          event.begin(Response.Kind.EVENT).string(Response.SCHEMA_CHANGE).schemaChange(change);
          writer.send(event.finish());
        }
      }
    } catch (IOException e) {
      connection.abort();
    }
  }

  /** In an order that a client can follow: a keyspace, then its types, then its tables. */
  static List<SchemaChanged> changes(Schema before, Schema after) {
    List<SchemaChanged> changes = new ArrayList<>();
    for (String name : before.userKeyspaces().keySet()) {
      if (!after.userKeyspaces().containsKey(name)) {
        changes.add(new SchemaChanged(Action.DROPPED, Target.KEYSPACE, name, ""));
      }
    }
    for (Keyspace now : after.userKeyspaces().values()) {
      Function<Target, BiConsumer<Action, String>> about =
          target ->
              (action, name) -> changes.add(new SchemaChanged(action, target, now.name(), name));
      Keyspace old = before.userKeyspaces().get(now.name());
      if (old == null) {
        about.apply(Target.KEYSPACE).accept(Action.CREATED, "");
        old = new Keyspace(now.name(), now.replication());
      } else if (!old.replication().equals(now.replication())
          || old.durableWrites() != now.durableWrites()) {
        about.apply(Target.KEYSPACE).accept(Action.UPDATED, "");
      }
      compare(old.types(), now.types(), UserType::name, about.apply(Target.TYPE));
      compare(old.tables(), now.tables(), Table::id, about.apply(Target.TABLE));
    }
    return changes;
  }

  /** A name whose identity differs was dropped and created again. */
  private static <T> void compare(
      Map<String, T> before,
      Map<String, T> after,
      Function<T, Object> identity,
      BiConsumer<Action, String> changes) {
    before.forEach(
        (name, old) -> {
          T now = after.get(name);
          if (now == null || !identity.apply(old).equals(identity.apply(now))) {
            changes.accept(Action.DROPPED, name);
          }
        });
    after.forEach(
        (name, now) -> {
          T old = before.get(name);
          if (old == null || !identity.apply(old).equals(identity.apply(now))) {
            changes.accept(Action.CREATED, name);
          } else if (!old.equals(now)) {
            changes.accept(Action.UPDATED, name);
          }
        });
  }

  @Override
  public void close() {
    if (polling != null) {
      polling.cancel(false);
    }
  }
}
