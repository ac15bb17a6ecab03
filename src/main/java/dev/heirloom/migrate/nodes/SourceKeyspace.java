package dev.heirloom.migrate.nodes;

import dev.heirloom.model.Keyspace;
import dev.heirloom.type.UserType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A keyspace of the source.
 *
 * @param definition with its types, but without tables
 * @param tables those that can be imported
 * @param allTableNames those of all that the source's own schema has, or null if it has no schema
 */
public record SourceKeyspace(
    Keyspace definition, List<SourceTable> tables, @Nullable Set<String> allTableNames) {

  /** The keyspace with those of another's user types that it lacks. */
  public static Keyspace withMissingTypes(Keyspace keyspace, Keyspace other) {
    Map<String, UserType> types = new HashMap<>(other.types());
    types.putAll(keyspace.types());
    return new Keyspace(
        keyspace.name(),
        keyspace.replication(),
        keyspace.durableWrites(),
        keyspace.tables(),
        types);
  }
}
