package dev.heirloom.shell.classic;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.ConnectionSettings.Login;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.ThriftCall;
import dev.heirloom.shell.console.Output;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.Uuids;
import java.util.Optional;

/** What lasts from one statement to the next, and the statements that change it. */
final class ShellSession {
  private final ServerLink connection;
  private final Output output;
  private SchemaLookup catalog;
  private boolean hasExited;

  ShellSession(ServerLink connection, Output output) {
    this.connection = connection;
    this.output = output;
    this.catalog = new SchemaLookup(connection);
  }

  HeirloomClient client() {
    return connection.client();
  }

  <T> T call(ThriftCall<T> call) {
    return client().call(call);
  }

  SchemaLookup catalog() {
    return catalog;
  }

  Optional<String> keyspace() {
    return connection.keyspace();
  }

  Output output() {
    return output;
  }

  void print(String line) {
    output.line(line);
  }

  boolean hasExited() {
    return hasExited;
  }

  void exit() {
    hasExited = true;
  }

  void connect(String host, int port, Optional<Login> login) {
    if (connection.isPinned() && login.isEmpty()) {
      print(connection.greeting());
      return;
    }
    ConnectionSettings settings =
        connection.isPinned()
            ? connection.settings()
            : connection.settings().withAddress(host, port);
    connect(login.map(user -> loggedIn(settings, user)).orElse(settings));
  }

  void connect(ConnectionSettings settings) {
    connection.open(settings);
    catalog = new SchemaLookup(connection);
    connection.startingKeyspace().ifPresent(this::enter);
    print(connection.greeting());
  }

  void use(String keyspace, Optional<Login> login) {
    if (login.isPresent()) {
      connection.open(loggedIn(connection.settings(), login.get()));
      catalog.refresh();
    }
    print("Authenticated to keyspace: " + enter(keyspace));
  }

  void leave(String droppedKeyspace) {
    catalog.forgetAssumptions(droppedKeyspace);
    if (keyspace().equals(Optional.of(droppedKeyspace))) {
      connection.leaveKeyspace();
    }
  }

  void assume(String familyName, AssumedTypes.Part part, DataType type) {
    String family = catalog.family(familyName).name();
    catalog.assumptions(family).put(part, type);
    print("Assumption for column family '" + family + "' added successfully.");
  }

  void setConsistency(ConsistencyLevel level) {
    client().setConsistency(level);
    print("Consistency level is set to '" + level + "'.");
  }

  void traceNextQuery() {
    Bytes id = call(thrift -> Bytes.wrap(thrift.trace_next_query()));
    print("Will trace next query. Session ID: " + Uuids.fromBytes(id));
  }

  private String enter(String name) {
    String keyspace = catalog.keyspace(name).getName();
    client().use(keyspace);
    catalog.refresh();
    return keyspace;
  }

  private static ConnectionSettings loggedIn(ConnectionSettings settings, Login login) {
    return settings.withLogin(login.username(), login.password());
  }
}
