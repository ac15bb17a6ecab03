package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thrift.ConsistencyLevel.QUORUM;
import static dev.heirloom.thrift.ConsistencyLevel.SERIAL;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.deletion;
import static dev.heirloom.thriftapi.Structs.increment;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.store.Gap;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ColumnSlice;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CounterSuperColumn;
import dev.heirloom.thrift.MultiSliceRequest;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.thrift.SuperColumn;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.apache.thrift.TException;

/** A family on both servers, and random calls on its rows. */
final class RandomFamily {
  private final Cassandra.Iface both;
  private final Dice dice;
  private final String table;
  private final Names top;
  private final Names sub;
  private final int rows;
  private final boolean breaksTiesAlike;
  private int clock;
  private boolean deletedRange;

  /** Creates a super family if {@code sub} is not null. */
  RandomFamily(Twins twins, Dice dice, Names top, Names sub, String valueType, int rows)
      throws TException {
    this.both = twins.both;
    this.breaksTiesAlike = !twins.has(Gap.OTHER_TIES);
    this.dice = dice;
    this.table = "family_" + Long.toHexString(dice.anyLong());
    this.top = top;
    this.sub = sub;
    this.rows = rows;
    CfDef definition =
        new CfDef(twins.keyspace, table)
            .setComparator_type(top.comparator())
            .setDefault_validation_class(valueType);
    if (isSuper()) {
      definition.setColumn_type("Super").setSubcomparator_type(sub.comparator());
    }
    assertThat(both.system_add_column_family(definition)).as("created").isNotNull();
  }

  String table() {
    return table;
  }

  void insert() throws TException {
    both.insert(key(), parent(true), column(), ONE);
  }

  void write() throws TException {
    clock++;
    switch (dice.between(1, 8)) {
      case 1, 2, 3 -> insert();
      case 4 -> both.remove(key(), dice.percent(80) ? path() : new ColumnPath(table), time(), ONE);
      case 5 -> both.atomic_batch_mutate(batch(this::mutation), ONE);
      default -> both.batch_mutate(batch(this::mutation), ONE);
    }
  }

  void count() throws TException {
    if (dice.percent(50)) {
      both.add(key(), parent(true), counter(), ONE);
    } else {
      both.batch_mutate(batch(this::counterMutation), ONE);
    }
  }

  void removeCounter() throws TException {
    both.remove_counter(key(), path().setColumn((isSuper() ? sub : top).name()), ONE);
  }

  void insertPlain() throws TException {
    both.insert(key(), parent(false), plainColumn(), ONE);
  }

  private Column plainColumn() {
    return new Column(top.name()).setValue(text(dice.of("a", "b"))).setTimestamp(1);
  }

  void compareAndSet(boolean mayExpectNoRow) throws TException {
    ByteBuffer key = key();
    both.cas(
        key,
        table,
        dice.some(mayExpectNoRow ? 0 : 1, 1, this::plainColumn),
        dice.some(1, 1, this::plainColumn),
        SERIAL,
        QUORUM);
    both.get_slice(key, parent(false), EVERYTHING, dice.of(ONE, SERIAL));
  }

  void read() throws TException {
    ColumnParent parent = parent(dice.percent(50));
    SlicePredicate predicate = predicate(parent.isSetSuper_column() ? sub : top);
    switch (dice.between(1, 9)) {
      case 1 -> both.get(key(), path(), ONE);
      case 2 -> both.get_count(key(), parent, predicate, ONE);
      case 3 -> both.multiget_slice(dice.some(0, 3, this::key), parent, predicate, ONE);
      case 4 -> both.multiget_count(dice.some(0, 3, this::key), parent, predicate, ONE);
      case 5 -> both.get_multi_slice(multiSlice());
      default -> both.get_slice(key(), parent, predicate, ONE);
    }
  }

  /** Keys of several lengths with high bytes, which Cassandra's Murmur3 hashes in its own way. */
  ByteBuffer key() {
    int row = dice.between(0, rows - 1);
    return text("k" + row + "é".repeat(row));
  }

  SlicePredicate predicate(Names names) {
    if (dice.percent(20)) {
      return new SlicePredicate().setColumn_names(dice.some(0, 4, names::name));
    }
    SliceRange range = names.range(dice.percent(40), dice.of(0, 1, 2, 5, 100, Integer.MAX_VALUE));
    return new SlicePredicate()
        .setSlice_range(
            range
                .setStart(dice.percent(30) ? EMPTY : range.start)
                .setFinish(dice.percent(30) ? EMPTY : range.finish));
  }

  private MultiSliceRequest multiSlice() {
    boolean reversed = dice.percent(40);
    List<ColumnSlice> slices =
        dice.some(1, 3, () -> top.range(reversed, 0)).stream()
            .map(range -> new ColumnSlice().setStart(range.start).setFinish(range.finish))
            .toList();
    return new MultiSliceRequest()
        .setKey(key())
        .setColumn_parent(parent(false))
        .setColumn_slices(slices)
        .setReversed(reversed)
        .setCount(dice.of(1, 3, 100));
  }

  private Map<ByteBuffer, Map<String, List<Mutation>>> batch(Supplier<Mutation> make) {
    Map<ByteBuffer, Map<String, List<Mutation>>> batch = new TreeMap<>();
    dice.some(1, 2, this::key).forEach(key -> batch.put(key, Map.of(table, dice.some(1, 5, make))));
    return batch;
  }

  private Mutation mutation() {
    if (dice.percent(85)) {
      return isSuper()
          ? put(new SuperColumn(top.name(), dice.some(1, 3, this::column)))
          : put(column());
    }
    // Cassandra 2.2 brings cells back where deleted ranges overlap, so a family gets only one.
    if (!isSuper() && !deletedRange) {
      deletedRange = true;
      return deletion(new SlicePredicate().setSlice_range(top.range(false, 1)), time());
    }
    boolean inside = isSuper() && dice.percent(60);
    List<ByteBuffer> names = dice.some(1, 3, (inside ? sub : top)::name);
    Mutation mutation = deletion(new SlicePredicate().setColumn_names(names), time());
    mutation.deletion.setSuper_column(inside ? top.name() : null);
    return mutation;
  }

  private Mutation counterMutation() {
    if (!isSuper()) {
      return increment(counter());
    }
    CounterSuperColumn counters =
        new CounterSuperColumn(top.name(), dice.some(1, 3, this::counter));
    return new Mutation()
        .setColumn_or_supercolumn(new ColumnOrSuperColumn().setCounter_super_column(counters));
  }

  private CounterColumn counter() {
    return new CounterColumn((isSuper() ? sub : top).name(), dice.of(1L, -3L, 0L, Long.MAX_VALUE));
  }

  /** Expiring cells have a value of their own: Cassandra leaves open a tie of all but expiry. */
  private Column column() {
    Column column = new Column((isSuper() ? sub : top).name()).setTimestamp(time());
    // Both rules for ties agree on ASCII, if the expiring value is the greatest.
    return dice.percent(10)
        ? column.setValue(text(breaksTiesAlike ? "expiring" : "~expiring")).setTtl(100_000)
        : column.setValue(text(dice.of("", "a", "b", breaksTiesAlike ? "é" : "e", "v" + clock)));
  }

  /** Mostly rising, with many ties and some late arrivals. */
  private long time() {
    return dice.percent(90) ? clock / 2 + dice.between(0, 2) : dice.between(-3, clock / 2);
  }

  private ColumnParent parent(boolean inSuperColumn) {
    return new ColumnParent(table).setSuper_column(isSuper() && inSuperColumn ? top.name() : null);
  }

  private ColumnPath path() {
    ColumnPath path = new ColumnPath(table);
    return isSuper()
        ? path.setSuper_column(top.name()).setColumn(dice.percent(60) ? sub.name() : null)
        : path.setColumn(top.name());
  }

  private boolean isSuper() {
    return sub != null;
  }
}
