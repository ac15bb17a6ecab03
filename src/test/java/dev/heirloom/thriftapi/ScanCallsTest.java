package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.assertRefused;
import static dev.heirloom.thriftapi.Structs.batch;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.keysOf;
import static dev.heirloom.thriftapi.Structs.named;
import static dev.heirloom.thriftapi.Structs.namesOf;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.thrift.CfSplit;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Scans, indexes and splits over a family of many rows. */
class ScanCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  private static final int ROWS = 1_000;

  private ThriftClient client;
  private List<String> keys;

  @BeforeEach
  void fill() throws TException {
    client = SERVER.connect();
    client.system_add_column_family(SERVER.family("F"));
    Map<ByteBuffer, Map<String, List<Mutation>>> rows = new TreeMap<>();
    for (int i = 0; i < ROWS; i++) {
      rows.putAll(
          batch("k" + i, "F", put(column("digit", "" + i % 10, 1)), put(column("z", "", 1))));
    }
    client.batch_mutate(rows, ONE);
    keys = scan(allKeys(Integer.MAX_VALUE));
    assertThat(keys).hasSize(ROWS);
  }

  @Test
  void anEmptyEndTokenIsTheEndOfTheRing() throws TException {
    KeyRange range = new KeyRange(ROWS).setStart_key(text(keys.get(10))).setEnd_token("");
    assertThat(scan(range)).isEqualTo(keys.subList(10, ROWS));
    assertRefused("not a token", () -> scan(range.setEnd_token("end")));
  }

  @Test
  void aRowWithoutSelectedColumnsIsListedAndCounts() throws TException {
    assertThat(client.get_range_slices(parent("F"), named("absent"), allKeys(3), ONE))
        .hasSize(3)
        .allMatch(row -> row.columns.isEmpty());
  }

  @Test
  void aPageOfColumnsIsFullThoughRowsWereDeleted() throws TException {
    client.remove(text(keys.get(1)), new ColumnPath("F"), 2, ONE);
    KeyRange range = allKeys(4).setStart_key(text(keys.get(0)));
    List<KeySlice> page = client.get_paged_slice("F", range, text("z"), ONE);
    assertThat(page.stream().flatMap(row -> namesOf(row.columns).stream()))
        .containsExactly("z", "digit", "z", "digit");
  }

  @Test
  void anIndexAddedToAFilledFamilyAnswersInFullAndCanBeDropped() throws TException {
    ColumnDef digit = new ColumnDef(text("digit"), "UTF8Type").setIndex_type(IndexType.KEYS);
    client.system_update_column_family(SERVER.family("F").setColumn_metadata(List.of(digit)));
    IndexClause sevens =
        new IndexClause(
            List.of(new IndexExpression(text("digit"), IndexOperator.EQ, text("7"))), EMPTY, ROWS);
    assertThat(keysOf(client.get_indexed_slices(parent("F"), sevens, EVERYTHING, ONE)))
        .isEqualTo(keys.stream().filter(key -> key.endsWith("7")).toList());

    client.system_update_column_family(SERVER.family("F"));
    assertRefused(
        "No indexed columns",
        () -> client.get_indexed_slices(parent("F"), sevens, EVERYTHING, ONE));
  }

  @Test
  void aDeletedColumnPassesNoFilter() throws TException {
    client.remove(text(keys.get(0)), path("F", "digit"), 2, ONE);
    IndexExpression anyDigit = new IndexExpression(text("digit"), IndexOperator.GTE, text("0"));
    assertThat(scan(allKeys(ROWS).setRow_filter(List.of(anyDigit))))
        .isEqualTo(keys.subList(1, ROWS));
  }

  @ParameterizedTest
  @ValueSource(strings = {"-9223372036854775808", "0"})
  void splitsOfTheRingHoldEveryRowOnceAndAboutAsManyAsAsked(String token) throws TException {
    List<CfSplit> splits = client.describe_splits_ex("F", token, token, 200);
    List<String> found = new ArrayList<>();
    List<String> borders = new ArrayList<>(List.of(token));
    for (CfSplit split : splits) {
      List<String> rows =
          scan(new KeyRange(ROWS).setStart_token(split.start_token).setEnd_token(split.end_token));
      assertThat(rows).hasSizeLessThan(400);
      found.addAll(rows);
      borders.add(split.end_token);
    }
    assertThat(splits).hasSizeBetween(4, 7);
    assertThat(found).hasSize(ROWS).containsAll(keys);
    assertThat(client.describe_splits("F", token, token, 200)).isEqualTo(borders);
    assertRefused("must be positive", () -> client.describe_splits("F", token, token, 0));
  }

  private List<String> scan(KeyRange range) throws TException {
    return keysOf(client.get_range_slices(parent("F"), EVERYTHING, range, ONE));
  }
}
