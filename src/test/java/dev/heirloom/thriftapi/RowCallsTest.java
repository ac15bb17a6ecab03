package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thrift.ConsistencyLevel.QUORUM;
import static dev.heirloom.thrift.ConsistencyLevel.SERIAL;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.assertRefused;
import static dev.heirloom.thriftapi.Structs.batch;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.composite;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.deletion;
import static dev.heirloom.thriftapi.Structs.namesOf;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.reversed;
import static dev.heirloom.thriftapi.Structs.slice;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Cell;
import dev.heirloom.thrift.CASResult;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ColumnSlice;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.MultiSliceRequest;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.type.Composite;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What reads and writes do with time, and where they differ from Cassandra 2.2 on purpose. */
class RowCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  private static final ByteBuffer KEY = text("key");

  private ThriftClient client;

  @BeforeEach
  void connect() throws TException {
    client = SERVER.connect();
  }

  @Test
  void cellsExpireByTheirOwnTtlOrTheFamilysAlsoAfter2038() throws TException {
    client.system_add_column_family(SERVER.family("F").setDefault_time_to_live(60));
    client.insert(KEY, parent("F"), column("default", "", 1), ONE);
    client.insert(KEY, parent("F"), column("long", "", 1).setTtl(Cell.LONGEST_TTL), ONE);
    assertThat(client.get(KEY, path("F", "default"), ONE).column.ttl).isEqualTo(60);

    SERVER.advance(Duration.ofSeconds(Cell.LONGEST_TTL - 1));
    assertThat(names("F")).containsExactly("long");
    SERVER.advance(Duration.ofSeconds(1));
    assertThat(names("F")).isEmpty();
  }

  @Test
  void casKeepsTheTtlOfAnUpdate() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    List<Column> lease = List.of(column("owner", "me", 1).setTtl(30));
    assertThat(client.cas(KEY, "F", null, lease, SERIAL, QUORUM).success).isTrue();
    assertThat(client.cas(KEY, "F", null, lease, SERIAL, QUORUM).success).isFalse();

    SERVER.advance(Duration.ofSeconds(30));
    assertThat(client.cas(KEY, "F", null, lease, SERIAL, QUORUM).success).isTrue();
  }

  @Test
  void casThatExpectsAnImpossibleNameDoesNotApply() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    Column present = column("a", "v", 1);
    Column impossible = column("", "v", 1).setName(new byte[] {(byte) 0xc3});
    List<Column> update = List.of(column("b", "", 1));
    assertThat(client.cas(KEY, "F", List.of(impossible), update, SERIAL, ONE).success).isFalse();
    client.insert(KEY, parent("F"), present, ONE);
    assertThat(
            client.cas(KEY, "F", List.of(present, impossible), update, SERIAL, ONE).current_values)
        .containsExactly(present);
    assertThat(names("F")).containsExactly("a");
  }

  @Test
  void casThatExpectsNoValueDoesNotApply() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    Column empty = column("a", "", 1);
    client.insert(KEY, parent("F"), empty, ONE);
    List<Column> update = List.of(column("b", "", 1));
    assertThat(client.cas(KEY, "F", List.of(new Column(text("a"))), update, SERIAL, ONE))
        .isEqualTo(new CASResult(false).setCurrent_values(List.of(empty)));
    assertThat(names("F")).containsExactly("a");
  }

  @Test
  void anInvalidBatchWritesNothing() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    assertRefused(
        "name must not be empty",
        () ->
            client.batch_mutate(
                batch("key", "F", put(column("a", "", 1)), put(column("", "", 1))), ONE));
    assertThat(names("F")).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({"b,c,false,ad", "c,b,true,ad", "'',b,false,cd", "c,'',false,ab", "b,'',true,cd"})
  void aDeletedRangeMayBeOpenOrReversed(String start, String finish, boolean back, String left)
      throws TException {
    client.system_add_column_family(SERVER.family("F"));
    client.system_add_column_family(SERVER.family("S").setColumn_type("Super"));
    for (String name : List.of("a", "b", "c", "d")) {
      client.insert(KEY, parent("F"), column(name, "", 1), ONE);
      client.insert(KEY, parent("S").setSuper_column(text(name)), column(name, "", 1), ONE);
    }
    SlicePredicate range = back ? reversed(start, finish, 1) : slice(start, finish, 1);
    for (String family : List.of("F", "S")) {
      client.batch_mutate(batch("key", family, deletion(range, 1)), ONE);
      assertThat(String.join("", names(family))).isEqualTo(left);
    }
  }

  @Test
  void anOpenRangeOfSubcolumnsEndsWithItsSuperColumn() throws TException {
    client.system_add_column_family(SERVER.family("S").setColumn_type("Super"));
    for (String name : List.of("a", "b", "c")) {
      client.insert(KEY, parent("S").setSuper_column(text(name)), column("x", "", 1), ONE);
    }
    Mutation mutation = deletion(slice("", "", 1), 1);
    mutation.deletion.setSuper_column(text("b"));
    client.batch_mutate(batch("key", "S", mutation), ONE);
    assertThat(names("S")).containsExactly("a", "c");
  }

  @Test
  void getCountFindsNothingWhereOtherReadsRefuse() throws TException {
    client.system_add_column_family(SERVER.family("S").setColumn_type("Super"));
    client.insert(KEY, parent("S").setSuper_column(text("b")), column("x", "", 1), ONE);
    assertThat(client.get_count(KEY, parent("S"), slice("c", "a", 9), ONE)).isZero();
    assertThat(client.get_count(KEY, parent("S").setSuper_column(EMPTY), EVERYTHING, ONE)).isZero();
  }

  @Test
  void theNamesOfASuperColumnAndItsColumnShareOneLimit() throws TException {
    client.system_add_column_family(SERVER.family("S").setColumn_type("Super"));
    String longest = "s".repeat(65_528);
    ColumnParent parent = parent("S").setSuper_column(text(longest));
    client.insert(KEY, parent, column("a", "", 1), ONE);
    assertThat(names("S")).containsExactly(longest);

    assertRefused("length", () -> client.insert(KEY, parent, column("ab", "", 1), ONE));
    assertRefused(
        "length", () -> client.get_slice(KEY, parent("S"), slice("s".repeat(0xffff), "", 1), ONE));
  }

  @Test
  void aRowOfCountersCanBeRemoved() throws TException {
    client.system_add_column_family(SERVER.counters("C"));
    client.add(KEY, parent("C"), counter("hits", 3), ONE);
    client.remove_counter(KEY, new ColumnPath("C"), ONE);
    assertThat(client.get_count(KEY, parent("C"), new SlicePredicate(), ONE)).isZero();
  }

  @Test
  void aCompositeOfOneTextComponentIsAnOrdinaryComparator() throws TException {
    client.system_add_column_family(
        SERVER.family("F").setComparator_type("CompositeType(UTF8Type)"));
    client.insert(KEY, parent("F"), column("", "v", 1).setName(composite(0, "a")), ONE);
    assertThat(client.get_count(KEY, parent("F"), EVERYTHING, ONE)).isEqualTo(1);
  }

  @Test
  void aBoundCannotNameAColumn() throws TException {
    client.system_add_column_family(
        SERVER.family("F").setComparator_type("CompositeType(UTF8Type,UTF8Type)"));
    ByteBuffer bound = composite(Composite.AFTER, "US");
    assertRefused(
        "end-of-component",
        () -> client.insert(KEY, parent("F"), column("", "", 1).setName(bound), ONE));
    assertRefused(
        "end-of-component", () -> client.get(KEY, new ColumnPath("F").setColumn(bound), ONE));
  }

  @Test
  void aCqlTableTakesOnlyCellsThatCqlCanRead() throws TException {
    cql("CREATE TABLE t (k text, c text, s text STATIC, m map<text, text>, PRIMARY KEY (k, c))");
    Column element = column("", "value", 1).setName(composite(0, "a", "m", "key"));
    client.insert(KEY, parent("t"), element, ONE);
    assertThat(text(cql("SELECT m FROM t").rows.get(0).columns.get(0).value))
        .contains("key", "value");

    Map.of("needs a component", composite(0, "a", "m"), "static", composite(0, "a", "s"))
        .forEach(
            (why, name) ->
                assertRefused(
                    why, () -> client.insert(KEY, parent("t"), element.setName(name), ONE)));
  }

  @Test
  void slicesThatAreOpenAndOverlapAreMerged() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    for (String name : List.of("a", "b", "c", "d", "e")) {
      client.insert(KEY, parent("F"), column(name, "", 1), ONE);
    }
    List<ColumnSlice> slices =
        List.of(
            new ColumnSlice().setStart(text("d")),
            new ColumnSlice().setFinish(text("b")),
            new ColumnSlice().setStart(text("a")).setFinish(text("a")));
    MultiSliceRequest request =
        new MultiSliceRequest().setKey(KEY).setColumn_parent(parent("F")).setColumn_slices(slices);
    assertThat(namesOf(client.get_multi_slice(request))).containsExactly("a", "b", "d", "e");
    assertRefused("column_parent", () -> client.get_multi_slice(new MultiSliceRequest()));
  }

  @Test
  void aKeyspaceOfThreeReplicasWorksAtEveryLevel() throws TException {
    client.system_update_keyspace(Structs.keyspace(SERVER.keyspace(), 3));
    client.system_add_column_family(SERVER.family("F"));
    for (ConsistencyLevel level : List.of(ConsistencyLevel.THREE, QUORUM, ConsistencyLevel.ALL)) {
      client.insert(KEY, parent("F"), column(level.name(), "v", 1), level);
      assertThat(text(client.get(KEY, path("F", level.name()), level).column.value)).isEqualTo("v");
    }
  }

  @Test
  void truncatingAlsoForgetsDeletions() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    client.remove(KEY, path("F", "a"), 9, ONE);
    client.insert(KEY, parent("F"), column("b", "", 1), ONE);
    client.truncate("F");
    client.insert(KEY, parent("F"), column("a", "", 1), ONE);
    assertThat(names("F")).containsExactly("a");
  }

  private CqlResult cql(String statement) throws TException {
    return client.execute_cql3_query(text(statement), Compression.NONE, ONE);
  }

  private List<String> names(String family) throws TException {
    return namesOf(client.get_slice(KEY, parent(family), EVERYTHING, ONE));
  }
}
