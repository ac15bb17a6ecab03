package dev.heirloom.migrate.copy;

import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.Retries;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.CreateScript;
import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.SchemaDisagreementException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.thrift.TException;

/** The target's side of a keyspace's schema. What exists there is never altered. */
final class SchemaCopy {
  /** The options that change what a table holds, and that every release spells alike. */
  private static final Set<String> PORTABLE_OPTIONS =
      Set.of("comment", "default_time_to_live", "gc_grace_seconds");

  private final CqlSession target;
  private final KeyspaceDefinition original;
  private final Consumer<String> warnings;
  private Optional<KeyspaceDefinition> existing;

  SchemaCopy(CqlSession target, KeyspaceDefinition original, Consumer<String> warnings) {
    this.warnings = warnings;
    this.target = target;
    this.original = original;
    existing = read();
  }

  /**
   * Creates what the target lacks, unless it has a family or table that could not take the cells.
   */
  void create(List<RemoteTable> wanted) {
    List<RemoteTable> missing = wanted.stream().filter(table -> find(table).isEmpty()).toList();
    if (existing.isEmpty()) {
      KsDef empty = original.thrift().deepCopy().setCf_defs(List.of());
      add(
          "keyspace " + empty.getName(),
          () -> target.client().call(thrift -> thrift.system_add_keyspace(empty)));
    }
    target.client().use(original.name());
    List<String> types =
        existing.stream().flatMap(each -> each.types().stream()).map(UserType::name).toList();
    for (UserType type : original.types()) {
      if (!types.contains(type.name())) {
        add("type " + type.name(), () -> target.query(CreateScript.type(type)));
      }
    }
    for (RemoteTable table : missing) {
      if (table.isCql() || needsCqlForNames(table)) {
        createTable(table.definition());
      } else {
        createFamily(original.family(table.name()).orElseThrow());
      }
    }
    existing = read();
  }

  /** The target's family or table of this name. One that could not take the cells is an error. */
  Optional<RemoteTable> find(RemoteTable table) {
    return existing
        .flatMap(keyspace -> RemoteTable.find(keyspace, table.name()))
        .map(found -> requireAlike(table, found));
  }

  List<String> missingViews() {
    List<String> present = existing.map(KeyspaceDefinition::views).orElse(List.of());
    return original.views().stream().filter(view -> !present.contains(view)).toList();
  }

  /** A CQL table is seen through the source's columns, so any further ones are left alone. */
  private RemoteTable requireAlike(RemoteTable source, RemoteTable found) {
    if (source.isCql() && found.isCql()) {
      TableDefinition wanted = source.definition();
      TableDefinition present = found.definition();
      if (spell(present.primaryKey()).equals(spell(wanted.primaryKey()))
          && spell(present.values()).containsAll(spell(wanted.values()))) {
        return source.withDefaultTtl(found.defaultTtl());
      }
      throw unlike(source, "its columns");
    }
    FamilyDefinition wanted = source.cells();
    FamilyDefinition present = found.cells();
    if (source.isCql() != found.isCql()) {
      throw unlike(source, "having compact storage");
    }
    if (!wanted.comparator().equals(present.comparator())
        || !Objects.equals(wanted.subcomparator(), present.subcomparator())
        || wanted.isCounter() != present.isCounter()) {
      throw unlike(source, "its comparators or in holding counters");
    }
    return found;
  }

  /** Cassandra 1.2's timestamp is a DateType, which later releases may show as a TimestampType. */
  private static List<String> spell(List<TableColumn> columns) {
    return columns.stream()
        .map(
            column ->
                column
                    .toString()
                    .replace(ScalarType.DATE.toString(), ScalarType.TIMESTAMP.toString()))
        .toList();
  }

  private MoveException unlike(RemoteTable table, String how) {
    return new MoveException(
        "%s on %s differs in %s; drop it there first".formatted(table.name(), address(), how));
  }

  /** Thrift's definition of a compact table has room only for the name of a single key column. */
  private boolean needsCqlForNames(RemoteTable table) {
    TableDefinition cql = original.tables().get(table.name());
    if (cql == null || table.cells().isSuper() || target.release().isEmpty()) {
      return false;
    }
    List<TableColumn> key = cql.columns(Role.PARTITION_KEY);
    List<TableColumn> unnamed = new ArrayList<>(key.size() > 1 ? key : List.of());
    if (cql.storage() == Storage.DENSE && table.cells().declaredColumns().isEmpty()) {
      unnamed.addAll(cql.columns(Role.CLUSTERING));
      unnamed.addAll(cql.values());
    }
    return !unnamed.stream().allMatch(TableColumn::hasDefaultName);
  }

  private void createFamily(CfDef family) {
    CfDef copy = family.deepCopy().setColumn_metadata(FamilyDefinition.columnsOf(family));
    copy.unsetId();
    add(
        "column family " + copy.getName(),
        () -> target.client().call(thrift -> thrift.system_add_column_family(copy)));
  }

  private void createTable(TableDefinition table) {
    add(
        "table " + table.name(),
        () -> {
          try {
            target.query(CreateScript.table(table, option -> true));
          } catch (HeirloomException e) {
            if (e.kind() != HeirloomException.Kind.INVALID_REQUEST) {
              throw e;
            }
            // Each release has its own options for tuning, and refuses those of the others.
            target.query(CreateScript.table(table, PORTABLE_OPTIONS::contains));
            warnings.accept(
                table.name()
                    + " has the target's own tuning, since the source's was refused: "
                    + e.getMessage());
          }
        });
    table.indexes().forEach(index -> add("an index (" + index + ")", () -> target.query(index)));
  }

  private Optional<KeyspaceDefinition> read() {
    try {
      return Optional.of(KeyspaceDefinition.read(target, original.name()));
    } catch (HeirloomException e) {
      if (e.kind() == HeirloomException.Kind.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  private void add(String what, Runnable change) {
    try {
      change.run();
    } catch (HeirloomException e) {
      throw new MoveException(
          "Cannot create %s on %s: %s. Create it there yourself, and copy again"
              .formatted(what, address(), e.getMessage()));
    }
    Retries.run(() -> target.client().run(SchemaCopy::requireAgreement));
  }

  private String address() {
    return target.client().settings().address();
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
