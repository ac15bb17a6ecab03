package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.composite;
import static dev.heirloom.thriftapi.Structs.number;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.reversed;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.heirloom.store.Gap;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlResult;
import java.nio.ByteBuffer;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables made by CQL3 are read and written through Thrift as in Cassandra 2.2. */
@ParameterizedClass
@MethodSource(Candidate.ALL)
class CqlTableComparisonTest {
  @Parameter Candidate candidate;

  private static final ByteBuffer KEY = text("k");

  @AutoClose private Twins twins;
  private Cassandra.Iface both;

  @BeforeEach
  void start() throws Exception {
    twins = new Twins(candidate);
    both = twins.both;
  }

  @Test
  void theCellsOfACqlTable() throws TException {
    assumeFalse(twins.has(Gap.NO_CQL_CELLS));
    cql(
        "CREATE TABLE t (k text, c text, n bigint, s text STATIC, m map<text, text>,"
            + " PRIMARY KEY (k, c))");
    cql("INSERT INTO t (k, c, n, s, m) VALUES ('k', 'a', 1, 'x', {'p': 'q'}) USING TIMESTAMP 5");
    assertThat(both.get_slice(KEY, parent("t"), EVERYTHING, ONE)).hasSize(4);

    insert(composite(0, "b", ""), EMPTY);
    insert(composite(0, "b", "n"), number(2));
    both.remove(KEY, new ColumnPath("t").setColumn(composite(0, "a", "n")), 9, ONE);
    assertThat(cql("SELECT k, c, n, s FROM t").rows).hasSize(2);
    both.get_range_slices(parent("t"), reversed("", "", 3), allKeys(9), ONE);
    both.get_paged_slice("t", allKeys(9).setStart_key(KEY), EMPTY, ONE);

    int answered = twins.answered();
    insert(composite(0, "b"), EMPTY);
    insert(composite(0, "b", "undeclared"), EMPTY);
    insert(composite(0, "b", "n"), text("odd"));
    assertThat(twins.answered()).isEqualTo(answered);
    assertThat(both.describe_keyspace(twins.keyspace).cf_defs).isEmpty();
  }

  @Test
  void anUpdateThroughThriftKeepsTheNamesOfACompactTable() throws TException {
    cql(
        "CREATE TABLE t (id text, a text, b text, v text, PRIMARY KEY (id, a, b))"
            + " WITH COMPACT STORAGE");
    CfDef described = both.describe_keyspace(twins.keyspace).cf_defs.get(0);
    both.system_update_column_family(described.setComment("changed"));
    insert(composite(0, "x", "y"), text("z"));
    assertThat(cql("SELECT id, a, b, v FROM t").rows).hasSize(1);
  }

  private void insert(ByteBuffer name, ByteBuffer value) throws TException {
    both.insert(KEY, parent("t"), new Column(name).setValue(value).setTimestamp(7), ONE);
  }

  private CqlResult cql(String statement) throws TException {
    CqlResult result = both.execute_cql3_query(text(statement), Compression.NONE, ONE);
    assertThat(result).as(statement).isNotNull();
    return result;
  }
}
