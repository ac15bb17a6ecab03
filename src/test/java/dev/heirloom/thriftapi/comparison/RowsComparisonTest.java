package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.named;
import static dev.heirloom.thriftapi.Structs.number;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.store.Gap;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Seeded random reads and writes of each kind of family, compared with Cassandra 2.2. */
@ParameterizedClass
@MethodSource(Candidate.WITH_COMPACT)
class RowsComparisonTest {
  @Parameter Candidate candidate;

  private static Twins twins;
  private int answeredBefore;

  @AfterParameterizedClassInvocation
  static void stop() throws Exception {
    if (twins != null) {
      twins.close();
    }
  }

  @BeforeParameterizedClassInvocation
  static void start(Candidate candidate) throws Exception {
    twins = new Twins(candidate);
  }

  @BeforeEach
  void noteCalls() {
    answeredBefore = twins.answered();
  }

  @AfterEach
  void manyCallsWereNotJustRefused() {
    assertThat(twins.answered() - answeredBefore).isGreaterThan(30);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void simpleNames(long seed) throws TException {
    Dice dice = new Dice(seed);
    writeAndRead(new RandomFamily(twins, dice, Names.simple(dice), null, "UTF8Type", 2));
  }

  @ParameterizedTest
  @ValueSource(longs = {11, 12, 13})
  void compositeNames(long seed) throws TException {
    Dice dice = new Dice(seed);
    writeAndRead(new RandomFamily(twins, dice, Names.composite(dice), null, "BytesType", 2));
  }

  @ParameterizedTest
  @ValueSource(longs = {21, 22, 23})
  void dynamicCompositeNames(long seed) throws TException {
    Dice dice = new Dice(seed);
    writeAndRead(new RandomFamily(twins, dice, Names.dynamic(dice), null, "BytesType", 2));
  }

  @ParameterizedTest
  @ValueSource(longs = {31, 32, 33})
  void superColumns(long seed) throws TException {
    Dice dice = new Dice(seed);
    writeAndRead(new RandomFamily(twins, dice, Names.any(dice), Names.any(dice), "BytesType", 2));
  }

  @ParameterizedTest
  @ValueSource(longs = {41, 42, 43, 44})
  void countersAndSuperCounters(long seed) throws TException {
    Dice dice = new Dice(seed);
    Names sub = seed % 2 == 0 ? Names.simple(dice) : null;
    RandomFamily family =
        new RandomFamily(twins, dice, Names.simple(dice), sub, "CounterColumnType", 2);
    for (int step = 0; step < 25; step++) {
      if (step < 20) {
        family.count();
      } else {
        family.removeCounter();
      }
      family.read();
      family.read();
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {51, 52})
  void compareAndSet(long seed) throws TException {
    Dice dice = new Dice(seed);
    RandomFamily family = new RandomFamily(twins, dice, Names.simple(dice), null, "UTF8Type", 4);
    boolean mayExpectNoRow = !(candidate.isCompact() && twins.has(Gap.ONLY_THRIFT_CONDITIONS));
    for (int step = 0; step < 25; step++) {
      if (!mayExpectNoRow) {
        family.insertPlain();
      }
      family.compareAndSet(mayExpectNoRow);
    }
  }

  @ParameterizedTest
  @ValueSource(longs = {61, 62})
  void indexesAndFilters(long seed) throws TException {
    Dice dice = new Dice(seed);
    String table = "indexed_" + seed;
    twins.both.system_add_column_family(
        new CfDef(twins.keyspace, table)
            .setComparator_type("UTF8Type")
            .setColumn_metadata(
                List.of(
                    new ColumnDef(text("year"), "LongType").setIndex_type(IndexType.KEYS),
                    new ColumnDef(text("rank"), "LongType"))));
    Supplier<ByteBuffer> values = () -> number(dice.of(twins.has(Gap.OTHER_TIES) ? 1 : -1, 0, 300));
    for (int clock = 0; clock < 80; clock++) {
      ByteBuffer key = text("k" + dice.between(0, 9));
      String name = dice.of("year", "rank", "note");
      long time = dice.percent(85) ? clock : dice.between(0, clock);
      if (dice.percent(90)) {
        twins.both.insert(key, parent(table), column(name, "", time).setValue(values.get()), ONE);
      } else {
        // In Cassandra 2.2 a deleted column can pass an inequality, so rank is never deleted alone.
        twins.both.remove(
            key, dice.percent(70) ? path(table, "year") : new ColumnPath(table), time, ONE);
      }
      List<IndexExpression> clauses =
          List.of(
              new IndexExpression(text("year"), IndexOperator.EQ, values.get()),
              new IndexExpression(text("rank"), dice.of(IndexOperator.values()), values.get()));
      IndexClause clause =
          new IndexClause(
              clauses.subList(0, dice.between(1, 2)), dice.of(EMPTY, key), dice.of(2, 100));
      twins.both.get_indexed_slices(parent(table), clause, dice.of(EVERYTHING, named("note")), ONE);
      twins.both.get_range_slices(
          parent(table),
          EVERYTHING,
          allKeys(100).setRow_filter(clauses.subList(dice.between(0, 1), 2)),
          ONE);
    }
  }

  private static void writeAndRead(RandomFamily family) throws TException {
    for (int step = 0; step < 30; step++) {
      family.write();
      for (int i = 0; i < 4; i++) {
        family.read();
      }
    }
  }
}
