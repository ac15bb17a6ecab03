package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;

import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The keyspaces at one moment. Each change returns a new schema, or throws {@link RequestException}
 * if it breaks a rule that Thrift and CQL share.
 *
 * @param version the catalog gives each schema that it adopts a new one
 * @param userKeyspaces by name
 */
public record Schema(UUID version, Map<String, Keyspace> userKeyspaces) {
  public static final Schema EMPTY = new Schema(new UUID(0, 0), Map.of());

  /** The limit of the names of keyspaces and tables. */
  public static final int LONGEST_NAME = 48;

  /** Clients expect these to exist. They are not stored, and cannot be changed. */
  public static final List<Keyspace> SYSTEM_KEYSPACES =
      List.of(
          new Keyspace("system", Replication.LOCAL),
          new Keyspace("system_auth", Replication.simple(1)),
          new Keyspace("system_distributed", Replication.simple(3)),
          new Keyspace("system_traces", Replication.simple(2)));

  public Schema {
    userKeyspaces = Collections.unmodifiableMap(new TreeMap<>(userKeyspaces));
  }

  public static boolean isSystemKeyspace(String name) {
    return SYSTEM_KEYSPACES.stream().anyMatch(keyspace -> keyspace.name().equalsIgnoreCase(name));
  }

  /** Whether a real cluster keeps this keyspace for itself. Cassandra 3 added one to 2.2's. */
  public static boolean isCassandrasOwn(String name) {
    return isSystemKeyspace(name) || name.equals("system_schema");
  }

  /** Users' keyspaces, then the system's. */
  public List<Keyspace> keyspaces() {
    return Stream.concat(userKeyspaces.values().stream(), SYSTEM_KEYSPACES.stream()).toList();
  }

  public List<Table> tables() {
    return userKeyspaces.values().stream()
        .flatMap(keyspace -> keyspace.tables().values().stream())
        .toList();
  }

  public Optional<Keyspace> findKeyspace(String name) {
    return Optional.ofNullable(userKeyspaces.get(name))
        .or(() -> SYSTEM_KEYSPACES.stream().filter(each -> each.name().equals(name)).findAny());
  }

  public Optional<Table> findTable(String keyspace, String name) {
    return findKeyspace(keyspace).map(found -> found.tables().get(name));
  }

  public Keyspace keyspace(String name) {
    return findKeyspace(name).orElseThrow(() -> invalid("Keyspace '" + name + "' does not exist"));
  }

  public Table table(String keyspace, String name) {
    Table table = keyspace(keyspace).tables().get(name);
    if (table == null) {
      throw invalid("unconfigured table " + name);
    }
    return table;
  }

  public Schema withVersion(UUID newVersion) {
    return new Schema(newVersion, userKeyspaces);
  }

  public Schema createKeyspace(Keyspace keyspace) {
    SchemaRules.checkNewKeyspace(keyspace.name(), userKeyspaces.keySet());
    Schema schema =
        with(
            new Keyspace(
                keyspace.name(), keyspace.replication(), keyspace.durableWrites(), Map.of()));
    Collection<Table> tables = keyspace.tables().values();
    for (Table table : tables) {
      schema = schema.createTable(table);
    }
    return schema;
  }

  public Schema alterKeyspace(String name, Replication replication, boolean durableWrites) {
    return with(new Keyspace(name, replication, durableWrites, modifiable(name).tables()));
  }

  public Schema dropKeyspace(String name) {
    SchemaRules.checkModifiable(name);
    Map<String, Keyspace> changed = new TreeMap<>(userKeyspaces);
    if (changed.remove(name) == null) {
      throw invalid("Cannot drop non existing keyspace '" + name + "'.");
    }
    return new Schema(version, changed);
  }

  public Schema createTable(Table table) {
    Keyspace keyspace = modifiable(table.keyspace());
    SchemaRules.checkNewTable(table, keyspace);
    return with(keyspace.withTable(table));
  }

  /** Replaces the table of the same name, whose id and layout {@code table} must have. */
  public Schema alterTable(Table table) {
    Keyspace keyspace = modifiable(table.keyspace());
    SchemaRules.checkAlteredTable(table(table.keyspace(), table.name()), table, keyspace);
    return with(keyspace.withTable(table));
  }

  public Schema dropTable(String keyspace, String name) {
    return with(modifiable(keyspace).withoutTable(table(keyspace, name).name()));
  }

  private Keyspace modifiable(String name) {
    SchemaRules.checkModifiable(name);
    return keyspace(name);
  }

  private Schema with(Keyspace keyspace) {
    Map<String, Keyspace> changed = new TreeMap<>(userKeyspaces);
    changed.put(keyspace.name(), keyspace);
    return new Schema(version, changed);
  }
}
