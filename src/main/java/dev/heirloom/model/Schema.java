package dev.heirloom.model;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.model.RequestException.misconfigured;

import dev.heirloom.type.UserType;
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

  /** The keyspace of views that Cassandra 3 added. Only CQL knows of it. */
  public static final String SYSTEM_SCHEMA = "system_schema";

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
    return isSystemKeyspace(name) || name.equals(SYSTEM_SCHEMA);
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

  public Keyspace keyspaceForNewTable(String name, String table) {
    String refusal = "Cannot add table '%s' to non existing keyspace '%s'.";
    return findKeyspace(name).orElseThrow(() -> misconfigured(refusal.formatted(table, name)));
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
    keyspace.types().values().forEach(SchemaRules::checkType);
    Schema schema = with(keyspace.withTables(Map.of()));
    for (Table table : keyspace.tables().values()) {
      schema = schema.createTable(table);
    }
    return schema;
  }

  public Schema alterKeyspace(String name, Replication replication, boolean durableWrites) {
    Keyspace old = modifiable(name);
    return with(new Keyspace(name, replication, durableWrites, old.tables(), old.types()));
  }

  public Schema dropKeyspace(String name) {
    SchemaRules.checkModifiable(name);
    Map<String, Keyspace> changed = new TreeMap<>(userKeyspaces);
    if (changed.remove(name) == null) {
      throw misconfigured("Cannot drop non existing keyspace '" + name + "'.");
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

  public UserType type(String keyspace, String name) {
    UserType type = keyspace(keyspace).types().get(name);
    if (type == null) {
      throw invalid("No user type named " + keyspace + "." + name + " exists.");
    }
    return type;
  }

  public Schema createType(UserType type) {
    Keyspace keyspace = modifiable(type.keyspace());
    if (keyspace.types().containsKey(type.name())) {
      throw invalid(
          "A user type of name %s.%s already exists".formatted(type.keyspace(), type.name()));
    }
    SchemaRules.checkType(type);
    return with(keyspace.withType(type));
  }

  /**
   * Replaces the type of the same name, also in every type and table that uses it. It must {@link
   * UserType#keepsKeysOf keep the keys} of the old one.
   */
  public Schema alterType(UserType type) {
    Keyspace keyspace = modifiable(type.keyspace());
    UserType old = type(type.keyspace(), type.name());
    SchemaRules.checkAlteredType(old, type, keyspace);
    Keyspace changed = keyspace;
    for (UserType each : keyspace.types().values()) {
      UserType redefined = (UserType) UserTypes.redefine(each, old, type);
      SchemaRules.checkType(redefined);
      changed = changed.withType(redefined);
    }
    for (Table table : keyspace.tables().values()) {
      Table redefined = table.mapTypes(each -> UserTypes.redefine(each, old, type));
      UserTypes.checkStorable(redefined.allTypes());
      changed = changed.withTable(redefined);
    }
    return with(changed);
  }

  public Schema dropType(String keyspace, String name) {
    Keyspace without = modifiable(keyspace).withoutType(name);
    SchemaRules.checkUnused(type(keyspace, name), without);
    return with(without);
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
