package dev.heirloom.migrate.copy;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.client.ThriftCall;
import dev.heirloom.client.bulk.Retries;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.SchemaDisagreementException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.thrift.TException;

/** The target's side of a keyspace's schema. What exists there is never altered. */
final class SchemaCopy {
  private final HeirloomClient target;
  private final KsDef original;
  private final boolean hasKeyspace;

  /** The target's families by name, as they were when this was made or as it created them. */
  private final Map<String, CfDef> families = new HashMap<>();

  SchemaCopy(HeirloomClient target, KsDef original) {
    this.target = target;
    this.original = original;
    Optional<KsDef> existing = keyspace();
    hasKeyspace = existing.isPresent();
    existing.ifPresent(
        keyspace -> keyspace.getCf_defs().forEach(each -> families.put(each.getName(), each)));
  }

  /**
   * Creates what the target lacks, unless it has a family that could not take the cells. Returns
   * the target's definition of each family.
   */
  List<CfDef> create(List<CfDef> wanted) {
    List<CfDef> missing = wanted.stream().filter(family -> find(family).isEmpty()).toList();
    if (!hasKeyspace) {
      KsDef empty = original.deepCopy().setCf_defs(List.of());
      add("keyspace " + empty.getName(), thrift -> thrift.system_add_keyspace(empty));
    }
    target.use(original.getName());
    for (CfDef family : missing) {
      CfDef copy = family.deepCopy().setColumn_metadata(FamilyDefinition.columnsOf(family));
      copy.unsetId();
      add("column family " + copy.getName(), thrift -> thrift.system_add_column_family(copy));
      families.put(copy.getName(), copy);
    }
    return wanted.stream().map(family -> find(family).orElseThrow()).toList();
  }

  /** The target's family of this name. One that sorts or counts differently is an error. */
  Optional<CfDef> find(CfDef family) {
    Optional<CfDef> found = Optional.ofNullable(families.get(family.getName()));
    found.ifPresent(
        existing -> requireAlike(FamilyDefinition.of(family), FamilyDefinition.of(existing)));
    return found;
  }

  private void requireAlike(FamilyDefinition source, FamilyDefinition existing) {
    if (!source.comparator().equals(existing.comparator())
        || !Objects.equals(source.subcomparator(), existing.subcomparator())
        || source.isCounter() != existing.isCounter()) {
      throw new MoveException(
          "%s on %s differs in its comparators or in holding counters; drop it there first"
              .formatted(source.name(), target.settings().address()));
    }
  }

  private Optional<KsDef> keyspace() {
    try {
      return Optional.of(target.describeKeyspace(original.getName()));
    } catch (HeirloomException e) {
      if (e.kind() == HeirloomException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private void add(String what, ThriftCall<String> change) {
    try {
      target.call(change);
    } catch (HeirloomException e) {
      throw new MoveException(
          "Cannot create %s on %s: %s. Create it there yourself, and copy again"
              .formatted(what, target.settings().address(), e.getMessage()));
    }
    Retries.run(() -> target.run(SchemaCopy::requireAgreement));
  }

  private static void requireAgreement(Cassandra.Iface thrift) throws TException {
    if (thrift.describe_schema_versions().keySet().stream()
            .filter(version -> !version.equals("UNREACHABLE"))
            .count()
        > 1) {
      throw new SchemaDisagreementException();
    }
  }
}
