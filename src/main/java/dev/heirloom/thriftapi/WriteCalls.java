package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.CallArguments.optional;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Change;
import dev.heirloom.model.Condition;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.thrift.CASResult;
import dev.heirloom.thrift.Cassandra.add_args;
import dev.heirloom.thrift.Cassandra.atomic_batch_mutate_args;
import dev.heirloom.thrift.Cassandra.batch_mutate_args;
import dev.heirloom.thrift.Cassandra.cas_args;
import dev.heirloom.thrift.Cassandra.insert_args;
import dev.heirloom.thrift.Cassandra.remove_args;
import dev.heirloom.thrift.Cassandra.remove_counter_args;
import dev.heirloom.thrift.Cassandra.truncate_args;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The methods that change rows. Each checks its whole request before it writes anything. */
record WriteCalls(Store store, Timestamps timestamps) {
  /** What a cas means by expecting no columns. */
  private static final Condition NO_ROW = new Condition(Selection.ALL.withLimit(1), List.of());

  void insert(ThriftSession session, insert_args args) {
    FamilyValidator family =
        session.family(args.column_parent.column_family).requireCounters(false);
    ThriftMutations changes = new ThriftMutations(family, args.key, 1, timestamps);
    changes.put(family.parentOfColumn(optional(args.column_parent.super_column)), args.column);
    write(changes, args.consistency_level);
  }

  void add(ThriftSession session, add_args args) {
    FamilyValidator family = session.family(args.column_parent.column_family).requireCounters(true);
    ThriftMutations changes = new ThriftMutations(family, args.key, 1, timestamps);
    changes.increment(
        family.parentOfColumn(optional(args.column_parent.super_column)), args.column);
    write(changes, args.consistency_level);
  }

  void remove(ThriftSession session, remove_args args) {
    FamilyValidator family = session.family(args.column_path.column_family).requireCounters(false);
    ThriftMutations changes = new ThriftMutations(family, args.key, 1, timestamps);
    changes.remove(args.column_path, args.timestamp);
    write(changes, args.consistency_level);
  }

  void removeCounter(ThriftSession session, remove_counter_args args) {
    FamilyValidator family = session.family(args.path.column_family).requireCounters(true);
    ThriftMutations changes = new ThriftMutations(family, args.key, 1, timestamps);
    changes.remove(args.path, timestamps.next());
    write(changes, args.consistency_level);
  }

  void batchMutate(ThriftSession session, batch_mutate_args args) {
    write(mutations(args.mutation_map, session), Atomicity.EACH_ROW, args.consistency_level);
  }

  void atomicBatchMutate(ThriftSession session, atomic_batch_mutate_args args) {
    List<RowMutation> mutations = mutations(args.mutation_map, session);
    if (mutations.stream().anyMatch(mutation -> mutation.table().isCounter())) {
      throw invalid("Counter mutations are not allowed in atomic batches");
    }
    write(mutations, Atomicity.ALL_ROWS, args.consistency_level);
  }

  CASResult cas(ThriftSession session, cas_args args) {
    FamilyValidator family = session.family(args.column_family).requireCounters(false);
    Bytes key = family.key(optional(args.key));
    if (family.isSuper()) {
      throw invalid("CAS does not support supercolumns");
    }
    List<Change> updates = new ArrayList<>();
    for (Column column : requireNonNullElse(args.updates, List.<Column>of())) {
      Change.Put put = CallArguments.put(family, family.row(), column);
      // The store stamps a conditional write, whatever the client's clock says.
      updates.add(new Change.Put(put.name(), put.value(), 0, put.ttl()));
    }
    Consistency serial = CallArguments.level(args.serial_consistency_level).forCondition();
    Consistency commit = CallArguments.level(args.commit_consistency_level).forConditionalCommit();
    List<Column> expected = requireNonNullElse(args.expected, List.of());
    List<Column> possible =
        expected.stream()
            .filter(column -> family.row().couldHold(Bytes.wrap(column.name)))
            .toList();
    Condition condition = condition(family.row(), possible);
    if (possible.size() < expected.size() || !expected.stream().allMatch(Column::isSetValue)) {
      // As in Cassandra, it is no error to expect an impossible name or no value. It never holds.
      return notApplied(store.read(family.table(), key, condition.selection(), serial).toList());
    }
    Store.CasResult outcome =
        store.compareAndSet(
            expected.isEmpty() ? NO_ROW : condition,
            new RowMutation(family.table(), key, updates),
            serial,
            commit);
    return outcome.applied() ? new CASResult(true) : notApplied(outcome.current());
  }

  void truncate(ThriftSession session, truncate_args args) {
    store.truncate(session.family(args.cfname).table());
  }

  private static Condition condition(ColumnScope row, List<Column> expected) {
    Map<Bytes, Condition.Expected> byName = new TreeMap<>(row.nameType());
    for (Column column : expected) {
      Bytes name = row.cellName(Bytes.wrap(column.name));
      Bytes value = requireNonNullElse(optional(column.value), Bytes.EMPTY);
      byName.put(name, new Condition.Expected(name, value));
    }
    return new Condition(
        Selection.names(byName.keySet(), row.nameType()), List.copyOf(byName.values()));
  }

  private static CASResult notApplied(List<Cell> current) {
    return new CASResult(false)
        .setCurrent_values(current.stream().map(WriteCalls::column).toList());
  }

  private static Column column(Cell cell) {
    Column column =
        new Column(cell.name().toBuffer())
            .setValue(cell.value().toBuffer())
            .setTimestamp(cell.timestamp());
    return cell.ttl() > 0 ? column.setTtl(cell.ttl()) : column;
  }

  private List<RowMutation> mutations(
      Map<ByteBuffer, Map<String, List<Mutation>>> batch, ThriftSession session) {
    Schema schema = store.catalog().schema();
    List<RowMutation> mutations = new ArrayList<>(batch.size());
    for (var row : batch.entrySet()) {
      for (var ofFamily : row.getValue().entrySet()) {
        FamilyValidator family =
            FamilyValidator.named(session.keyspace(), ofFamily.getKey(), schema);
        ThriftMutations changes =
            new ThriftMutations(family, row.getKey(), ofFamily.getValue().size(), timestamps);
        ofFamily.getValue().forEach(changes::add);
        RowMutation mutation = changes.toMutation();
        if (!mutation.changes().isEmpty()) {
          mutations.add(mutation);
        }
      }
    }
    return mutations;
  }

  private void write(ThriftMutations changes, ConsistencyLevel level) {
    write(List.of(changes.toMutation()), Atomicity.EACH_ROW, level);
  }

  private void write(List<RowMutation> mutations, Atomicity atomicity, ConsistencyLevel level) {
    Consistency consistency = CallArguments.level(level);
    for (RowMutation mutation : mutations) {
      if (mutation.table().isCounter()) {
        consistency.forCounterWrite(mutation.table());
      }
    }
    consistency.forWrite();
    if (!mutations.isEmpty()) {
      store.write(mutations, atomicity, consistency);
    }
  }
}
