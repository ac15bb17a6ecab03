package dev.heirloom.rocks;

import static dev.heirloom.rocks.TestStore.KEYSPACE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.doAnswer;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;
import org.mockito.stubbing.Answer;

class RocksCatalogTest {
  private static final Bytes NAME = Bytes.ofUtf8("state");
  private static final Filter MATCHES = new Filter(NAME, Filter.Operator.EQ, NAME);

  private TestStore test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    test = new TestStore(directory, RocksSettings.DEFAULTS, Mockito::spy);
    table = create("t");
    put(table, 0);
  }

  @AfterEach
  void close() {
    assertThat(test.problems()).isEmpty();
    test.close();
  }

  @Test
  void anIndexBuildHoldsUpNoOtherChangeAndUndoesNone() {
    Table truncated = create("truncated");
    put(truncated, 0);

    buildIndexWhile(
        () -> {
          test.store.truncate(truncated);
          test.alter(indexed(create("new")));
          put(table, 1);
        });

    assertThat(test.rowKeys(table, MATCHES)).hasSize(2);
    assertThat(test.rowKeys(truncated)).isEmpty();
    assertThat(test.store.catalog().schema().tables())
        .extracting(each -> each.name() + each.indexes().size())
        .containsExactly("new1", "t1", "truncated0");
  }

  @Test
  void aTableThatIsTruncatedDuringItsBuildGetsAnIndexOfItsNewRows() {
    buildIndexWhile(
        () -> {
          test.store.truncate(table);
          put(table, 1);
        });

    assertThat(test.rowKeys(table, MATCHES)).containsExactly(Bytes.ofInt(1));
  }

  @Test
  void aSpaceIsNeverGivenOutTwice() throws IOException {
    int first = spaceOf(table);
    test.store.catalog().change(schema -> schema.dropTable(KEYSPACE, "t"));
    test.restart();

    assertThat(spaceOf(create("t"))).isGreaterThan(first);
  }

  /** Holds the build at its first read until {@code others} have run on another thread. */
  private void buildIndexWhile(Runnable others) {
    Thread builder = Thread.currentThread();
    AtomicBoolean held = new AtomicBoolean();
    Answer<Object> holdOnce =
        call -> {
          if (Thread.currentThread() == builder && !held.getAndSet(true)) {
            CompletableFuture.runAsync(others).get(1, TimeUnit.MINUTES);
          }
          return call.callRealMethod();
        };
    doAnswer(holdOnce).when(test.database).scan();
    doAnswer(holdOnce).when(test.database).scan(any());
    test.alter(indexed(table));
    assertThat(held).isTrue();
  }

  private int spaceOf(Table live) {
    return test.store.stored(live).space();
  }

  private Table create(String name) {
    return test.create(
        Table.dense(KEYSPACE, name, ScalarType.UTF8, ScalarType.BYTES)
            .withColumns(List.of(new ColumnSpec(NAME, ColumnSpec.Role.REGULAR, ScalarType.UTF8))));
  }

  private static Table indexed(Table plain) {
    return plain.withIndexes(List.of(new Index(plain.name(), NAME, Index.Target.VALUES, Map.of())));
  }

  private void put(Table into, int row) {
    test.write(into, Bytes.ofInt(row), List.of(new Change.Put(NAME, NAME, 1, 0)));
  }
}
