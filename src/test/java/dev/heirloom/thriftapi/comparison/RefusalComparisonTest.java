package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thrift.ConsistencyLevel.SERIAL;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.batch;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.deletion;
import static dev.heirloom.thriftapi.Structs.increment;
import static dev.heirloom.thriftapi.Structs.number;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.reversed;
import static dev.heirloom.thriftapi.Structs.slice;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ColumnSlice;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.MultiSliceRequest;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.thriftapi.Structs;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Bad requests get Cassandra 2.2's exceptions and, since applications match on them, its texts. */
@ParameterizedClass
@MethodSource(Candidate.ALL)
class RefusalComparisonTest {
  @Parameter Candidate candidate;

  private static final ByteBuffer KEY = text("key");
  private static final ByteBuffer TOO_LONG = ByteBuffer.allocate(0x10000);
  private static final Column COLUMN = column("name", "value", 1);

  private static Twins twins;
  private static Cassandra.Iface both;
  private int answeredBefore;

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    if (twins != null) {
      // In 2.2, no other keyspace can have an index of the same name.
      both.system_drop_keyspace(twins.keyspace);
      twins.close();
    }
  }

  @BeforeParameterizedClassInvocation
  static void start(Candidate candidate) throws Exception {
    twins = new Twins(candidate);
    both = twins.both;
    both.system_add_column_family(
        family("Plain")
            .setComparator_type("UTF8Type")
            .setColumn_metadata(List.of(declared("age", "LongType"), indexed("city"))));
    both.system_add_column_family(family("Super").setColumn_type("Super"));
    both.system_add_column_family(
        family("Counts").setDefault_validation_class("CounterColumnType"));
  }

  @BeforeEach
  void noteCalls() {
    answeredBefore = twins.answered();
  }

  @AfterEach
  void everyCallWasRefused() {
    assertThat(twins.answered()).isEqualTo(answeredBefore);
  }

  @Test
  void reads() throws TException {
    both.get(KEY, path("Plain", "absent"), ONE);
    both.get(KEY, path("Absent", "a"), ONE);
    both.get(KEY, path("", "a"), ONE);
    both.get(EMPTY, path("Plain", "a"), ONE);
    both.get(TOO_LONG, path("Plain", "a"), ONE);
    both.get(KEY, path("Plain", ""), ONE);
    both.get(KEY, path("Plain", "").setColumn(TOO_LONG), ONE);
    both.get(KEY, new ColumnPath("Plain"), ONE);
    both.get(KEY, path("Plain", "a").setSuper_column(KEY), ONE);
    both.get(KEY, path("Super", "a"), ONE);
    both.get(KEY, path("Super", "a").setSuper_column(EMPTY), ONE);
    both.get_slice(KEY, parent("Plain").setSuper_column(KEY), EVERYTHING, ONE);
    both.get_slice(KEY, parent("Plain"), new SlicePredicate(), ONE);
    both.get_slice(KEY, parent("Plain"), slice("", "", 1).setColumn_names(List.of()), ONE);
    both.get_slice(KEY, parent("Plain"), slice("", "", -1), ONE);
    both.get_slice(KEY, parent("Plain"), slice("b", "a", 1), ONE);
    both.get_slice(KEY, parent("Super"), reversed("a", "b", 1), ONE);
    both.get_multi_slice(
        new MultiSliceRequest()
            .setKey(KEY)
            .setColumn_parent(parent("Plain"))
            .setColumn_slices(List.of(new ColumnSlice().setStart(text("b")).setFinish(text("a")))));
  }

  @Test
  void scans() throws TException {
    IndexExpression byAge = new IndexExpression(text("age"), IndexOperator.EQ, number(1));
    IndexExpression mistyped = new IndexExpression(text("age"), IndexOperator.EQ, text("old"));
    for (KeyRange range :
        List.of(
            new KeyRange(1),
            allKeys(0),
            allKeys(1).setStart_token("0"),
            new KeyRange(1).setStart_token("0").setEnd_key(KEY),
            allKeys(1).setRow_filter(List.of(mistyped)))) {
      both.get_range_slices(parent("Plain"), EVERYTHING, range, ONE);
    }
    both.get_paged_slice("Plain", allKeys(1).setRow_filter(List.of(byAge)), EMPTY, ONE);
    both.get_indexed_slices(parent("Plain"), new IndexClause(List.of(), EMPTY, 1), EVERYTHING, ONE);
    both.get_indexed_slices(
        parent("Plain"), new IndexClause(List.of(byAge), EMPTY, 1), EVERYTHING, ONE);
    both.get_indexed_slices(
        parent("Counts"), new IndexClause(List.of(byAge), EMPTY, 1), EVERYTHING, ONE);
  }

  @Test
  void writes() throws TException {
    for (Column column :
        List.of(
            new Column(KEY).setTimestamp(1),
            new Column(KEY).setValue(KEY),
            column("a", "b", 1).setTtl(0),
            column("a", "b", 1).setTtl(Integer.MAX_VALUE),
            column("age", "old", 1),
            column("city", "", 1).setValue(TOO_LONG))) {
      both.insert(KEY, parent("Plain"), column, ONE);
    }
    both.insert(KEY, parent("Super"), COLUMN, ONE);
    both.insert(KEY, parent("Counts"), COLUMN, ONE);
    both.add(KEY, parent("Plain"), counter("a", 1), ONE);
    both.remove(KEY, path("Counts", "a"), 1, ONE);
    both.remove(KEY, path("Super", "a"), 1, ONE);
    both.remove(KEY, path("Plain", "a").setSuper_column(KEY), 1, ONE);
    both.remove_counter(KEY, path("Plain", "a"), ONE);
    both.cas(KEY, "Super", List.of(), List.of(COLUMN), SERIAL, ONE);
    both.truncate("Absent");
  }

  @Test
  void batches() throws TException {
    for (Mutation mutation :
        List.of(
            new Mutation(),
            new Mutation().setColumn_or_supercolumn(new ColumnOrSuperColumn()),
            new Mutation().setDeletion(new Deletion()),
            deletion(new SlicePredicate(), 1),
            increment(counter("a", 1)),
            put(new SuperColumn(KEY, List.of(COLUMN))))) {
      both.batch_mutate(batch("key", "Plain", mutation), ONE);
    }
    both.batch_mutate(batch("key", "Super", put(COLUMN)), ONE);
    both.atomic_batch_mutate(batch("key", "Counts", increment(counter("a", 1))), ONE);
  }

  @Test
  void consistencyLevels() throws TException {
    both.get(KEY, path("Plain", "a"), ConsistencyLevel.ANY);
    both.get(KEY, path("Plain", "a"), ConsistencyLevel.EACH_QUORUM);
    both.get(KEY, path("Plain", "a"), ConsistencyLevel.TWO);
    both.insert(KEY, parent("Plain"), COLUMN, SERIAL);
    both.insert(KEY, parent("Plain"), COLUMN, ConsistencyLevel.THREE);
    both.add(KEY, parent("Counts"), counter("a", 1), ConsistencyLevel.ANY);
    both.add(KEY, parent("Counts"), counter("a", 1), SERIAL);
    both.cas(KEY, "Plain", List.of(), List.of(COLUMN), ONE, ONE);
  }

  @Test
  void keyspaces() throws TException {
    both.set_keyspace("Absent");
    both.describe_keyspace("Absent");
    both.describe_ring("Absent");
    both.describe_ring("system");
    both.system_drop_keyspace("Absent");
    both.system_drop_keyspace("system");
    both.system_update_keyspace(Structs.keyspace("Absent", 1));
    both.system_update_keyspace(
        Structs.keyspace(twins.keyspace, 1).setCf_defs(List.of(family("A"))));
    for (KsDef definition :
        List.of(
            Structs.keyspace(twins.keyspace, 1),
            Structs.keyspace("system", 1),
            Structs.keyspace("has space", 1),
            Structs.keyspace("New", -1),
            Structs.keyspace("New", 1).setStrategy_options(Map.of()),
            Structs.keyspace("New", 1).setStrategy_class("NoSuchStrategy"),
            Structs.keyspace("New", 1).setStrategy_class("LocalStrategy"),
            Structs.keyspace("New", 1).setStrategy_class("NetworkTopologyStrategy"),
            Structs.keyspace("New", 1).setCf_defs(List.of(family("Elsewhere"))))) {
      both.system_add_keyspace(definition);
    }
  }

  @Test
  void families() throws TException {
    both.system_drop_column_family("Absent");
    both.system_update_column_family(family("Absent"));
    both.system_update_column_family(family("Super"));
    for (CfDef definition :
        List.of(
            family("Plain"),
            family("has space"),
            new CfDef("Absent", "New"),
            family("New").setColumn_type("Neither"),
            family("New").setComparator_type("NoSuchType"),
            family("New").setComparator_type("CounterColumnType"),
            family("New").setKey_validation_class("CounterColumnType"),
            family("New").setMin_compaction_threshold(1),
            family("New").setMin_compaction_threshold(40),
            family("New").setCompaction_strategy("NoSuchStrategy"),
            family("New").setCompaction_strategy_options(Map.of("no_such_option", "1")),
            family("New").setCompression_options(Map.of("sstable_compression", "NoSuchCompressor")),
            family("New").setColumn_type("Super").setColumn_metadata(List.of(indexed("a"))),
            family("New").setComparator_type("LongType").setColumn_metadata(List.of(indexed("a"))),
            family("New").setColumn_metadata(List.of(indexed("a").setIndex_name("has space"))),
            family("New").setColumn_metadata(List.of(indexed("a").setIndex_name("Plain_city_idx"))),
            family("New").setColumn_metadata(List.of(declared("a", "LongType").setIndex_name("i"))),
            family("New")
                .setComparator_type("UTF8Type")
                .setColumn_metadata(List.of(declared("a", "CounterColumnType"))))) {
      both.system_add_column_family(definition);
    }
  }

  private static CfDef family(String name) {
    return new CfDef(twins.keyspace, name);
  }

  private static ColumnDef declared(String name, String type) {
    return new ColumnDef(text(name), type);
  }

  private static ColumnDef indexed(String name) {
    return declared(name, "BytesType").setIndex_type(IndexType.KEYS);
  }
}
