package dev.heirloom.shell.classic;

import static java.util.Comparator.comparing;

import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.shell.classic.AssumedTypes.Part;
import dev.heirloom.shell.console.ServerLink;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.DataType;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds keyspaces and families by name, in any letter case unless that is ambiguous. */
final class SchemaLookup {
  private final ServerLink connection;
  private final Map<String, Map<String, Map<Part, DataType>>> assumptions = new HashMap<>();
  private final Map<String, AssumedTypes> familiesByName = new HashMap<>();
  private final Map<String, AssumedTypes> familiesBySpelling = new HashMap<>();

  SchemaLookup(ServerLink connection) {
    this.connection = connection;
  }

  static List<CfDef> familiesOf(KsDef keyspace) {
    return keyspace.getCf_defs().stream().sorted(comparing(CfDef::getName)).toList();
  }

  /** Options in cassandra-cli's order, which was that of the hash table it read them into. */
  static Map<String, String> optionsOf(@Nullable Map<String, String> options) {
    if (options == null) {
      return Map.of();
    }
    Map<String, String> hashed = new HashMap<>(2 * options.size());
    new TreeMap<>(options).descendingMap().forEach(hashed::put);
    return hashed;
  }

  List<KsDef> keyspaces() {
    return connection.client().call(thrift -> thrift.describe_keyspaces()).stream()
        .sorted(comparing(KsDef::getName))
        .toList();
  }

  Optional<KsDef> findKeyspace(String name) {
    return find(name, keyspaces(), KsDef::getName);
  }

  KsDef keyspace(String name) {
    return findKeyspace(name)
        .orElseThrow(() -> new ShellException("Keyspace '" + name + "' not found."));
  }

  String currentKeyspace() {
    String keyspace = connection.client().settings().keyspace();
    if (keyspace == null) {
      throw new ShellException("No keyspace is in use. Choose one with: use KEYSPACE;");
    }
    return keyspace;
  }

  List<String> familyNames() {
    return connection.keyspace().isEmpty()
        ? List.of()
        : definitions().stream().map(CfDef::getName).toList();
  }

  /** A family of the current keyspace, as the server defines it now. */
  CfDef definition(String name) {
    return find(name, definitions(), CfDef::getName).orElseThrow(() -> noFamily(name));
  }

  /** A family to read or write. Its types are kept until {@link #refresh}. */
  AssumedTypes family(String name) {
    return familiesBySpelling.computeIfAbsent(name, this::load);
  }

  /** What is assumed of a family of the current keyspace. The caller may change it. */
  Map<Part, DataType> assumptions(String family) {
    return assumptions
        .computeIfAbsent(currentKeyspace(), keyspace -> new HashMap<>())
        .computeIfAbsent(family, name -> new EnumMap<>(Part.class));
  }

  void forgetAssumptions(String keyspace) {
    assumptions.remove(keyspace);
  }

  void refresh() {
    familiesByName.clear();
    familiesBySpelling.clear();
  }

  private AssumedTypes load(String spelling) {
    FamilyDefinition definition =
        find(spelling, definitions(), CfDef::getName)
            .map(FamilyDefinition::of)
            .or(() -> cqlTable(spelling))
            .orElseThrow(() -> noFamily(spelling));
    return familiesByName.computeIfAbsent(
        definition.name(), name -> new AssumedTypes(definition, assumptions(name)));
  }

  private List<CfDef> definitions() {
    return connection.client().describeKeyspace(currentKeyspace()).getCf_defs();
  }

  /** Thrift does not describe CQL tables, but it does serve their cells. */
  private Optional<FamilyDefinition> cqlTable(String spelling) {
    KeyspaceDefinition keyspace = KeyspaceDefinition.read(connection.cql(), currentKeyspace());
    return find(spelling, keyspace.tableNames(), name -> name)
        .map(name -> RemoteTable.named(keyspace, name).cells());
  }

  private static ShellException noFamily(String name) {
    return new ShellException(name + " not found in current keyspace.");
  }

  private static <T> Optional<T> find(String name, List<T> all, Function<T, String> nameOf) {
    List<T> alike = all.stream().filter(each -> nameOf.apply(each).equalsIgnoreCase(name)).toList();
    return alike.stream()
        .filter(each -> alike.size() == 1 || nameOf.apply(each).equals(name))
        .findAny();
  }
}
