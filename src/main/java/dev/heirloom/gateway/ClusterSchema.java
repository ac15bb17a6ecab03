package dev.heirloom.gateway;

import dev.heirloom.gateway.DefinitionComment.Move;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One version of the cluster's schema, both as clients see it and as it is stored. */
final class ClusterSchema {
  private final Schema schema;
  private final Map<Name, Entry> entries = new HashMap<>();
  private final Map<Name, Entry> successors = new HashMap<>();

  private record Name(String keyspace, String table) {
    Name(Table table) {
      this(table.keyspace(), table.name());
    }
  }

  /**
   * A table in Cassandra.
   *
   * @param family null if CQL does not show its cells exactly
   */
  private record Entry(
      Table table, StoredTable stored, RowWeight weight, @Nullable FamilyMapping family) {}

  /**
   * Where a family is read and written.
   *
   * @param second a table that takes the same writes, while the family moves from one to the other
   */
  record Route(FamilyMapping first, @Nullable FamilyMapping second) {
    List<FamilyMapping> written() {
      return second == null ? List.of(first) : List.of(first, second);
    }

    /** Whether a write by this route reaches every table and column that it must by another. */
    boolean covers(Route other) {
      return places().containsAll(other.places());
    }

    private Set<Object> places() {
      Set<Object> places = new HashSet<>();
      for (FamilyMapping family : written()) {
        places.add(family.stored().id());
        places.addAll(family.definition().indexCopies().values());
      }
      return places;
    }
  }

  ClusterSchema(UUID version, SchemaReader reader) {
    Map<String, Keyspace> keyspaces = reader.keyspaces();
    for (StoredTable stored : reader.tables(keyspaces)) {
      DefinitionComment definition = FamilyInference.of(stored);
      RowWeight weight = new RowWeight(System::nanoTime);
      FamilyMapping family =
          FamilyInference.obstacle(stored).isEmpty()
              ? new FamilyMapping(definition, stored, weight)
              : null;
      (definition.move() == null ? entries : successors)
          .put(new Name(definition.table()), new Entry(definition.table(), stored, weight, family));
    }
    Map<Name, Entry> shown = new HashMap<>(entries);
    successors.forEach(
        (name, successor) ->
            shown.compute(name, (same, old) -> isRead(successor) ? successor : old));
    shown.forEach(
        (name, entry) ->
            keyspaces.computeIfPresent(
                name.keyspace, (same, keyspace) -> keyspace.withTable(entry.table)));
    schema = new Schema(version, keyspaces);
  }

  Schema schema() {
    return schema;
  }

  /** The table from which it is read. */
  StoredTable stored(Table table) {
    return entry(table).stored;
  }

  /** All tables that hold it. A super family that moves has two, of which the old one is first. */
  List<StoredTable> allStored(Table table) {
    UUID id = entry(table).table.id();
    return Stream.of(entries.get(new Name(table)), successors.get(new Name(table)))
        .filter(entry -> entry != null && entry.table.id().equals(id))
        .map(Entry::stored)
        .toList();
  }

  /** Whether this is the name in Cassandra of a table that clients know by another. */
  boolean isHidden(String keyspace, String name) {
    return successors.values().stream()
        .anyMatch(
            entry -> entry.stored.keyspace().equals(keyspace) && entry.stored.name().equals(name));
  }

  RowWeight weight(Table table) {
    return entry(table).weight;
  }

  /** Whether it still exists, and CQL shows its cells exactly. */
  boolean isFamily(Table table) {
    return find(table).map(Entry::family).isPresent();
  }

  /** Where it is read. Refuses a table whose cells CQL does not show exactly. */
  FamilyMapping family(Table table) {
    Entry entry = entry(table);
    if (entry.family == null) {
      throw DriverErrors.unsupported(table, FamilyInference.obstacle(entry.stored).orElseThrow());
    }
    return entry.family;
  }

  /** The new table of a super family that moves or has moved. */
  Optional<FamilyMapping> successor(Table table) {
    return familyIn(successors, table);
  }

  /** The old table of a super family, until it is dropped. */
  Optional<FamilyMapping> predecessor(Table table) {
    return familyIn(entries, table).filter(family -> family.stored().isSuper());
  }

  Route route(Table table) {
    FamilyMapping first = family(table);
    Optional<FamilyMapping> second =
        first.definition().move() == Move.SWITCHED
            ? predecessor(table)
            : successor(table).filter(successor -> successor.definition().move() == Move.COPYING);
    return new Route(first, second.orElse(null));
  }

  private Entry entry(Table table) {
    return find(table)
        .orElseThrow(() -> RequestException.invalid("unconfigured table " + table.name()));
  }

  private Optional<Entry> find(Table table) {
    Entry successor = successors.get(new Name(table));
    return Optional.ofNullable(
            successor != null && isRead(successor) ? successor : entries.get(new Name(table)))
        .filter(entry -> entry.table.id().equals(table.id()));
  }

  private static Optional<FamilyMapping> familyIn(Map<Name, Entry> tables, Table table) {
    return Optional.ofNullable(tables.get(new Name(table)))
        .filter(entry -> entry.table.id().equals(table.id()))
        .map(Entry::family);
  }

  private static boolean isRead(Entry successor) {
    Move move = successor.family == null ? null : successor.family.definition().move();
    return move == Move.SWITCHED || move == Move.DONE;
  }
}
