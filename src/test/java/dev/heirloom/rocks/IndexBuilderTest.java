package dev.heirloom.rocks;

import static dev.heirloom.testing.ServerProcess.awaitThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.doAnswer;

import dev.heirloom.model.Change;
import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Filter;
import dev.heirloom.model.Index;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.mockito.Mockito;

class IndexBuilderTest {
  private static final Bytes NAME = Bytes.ofUtf8("name");

  /** Enough for twenty turns of the builder. */
  private static final int ROWS = 5_000;

  /** Each of the builder's turns lasts until the others are waiting for it, or are done. */
  @Test
  void everyBackgroundChoreAndOtherTablesChangesFinishDuringABuild(@TempDir Path directory)
      throws Exception {
    try (TestStore test = new TestStore(directory, TestStore.PERIODIC, Mockito::spy)) {
      Table table = test.create(table("indexed"));
      Table other = test.create(table("other"));
      for (int row = 0; row < ROWS; row++) {
        put(test, table, row);
      }
      test.fold();
      FutureTask<Integer> chores =
          new FutureTask<>(
              () -> {
                put(test, table, ROWS);
                put(test, other, 0);
                test.store.truncate(other);
                test.create(table("new"));
                test.store.journal().sync();
                test.tidy();
                test.store.journal().flush();
                return test.store
                    .catalog()
                    .schema()
                    .table(TestStore.KEYSPACE, "indexed")
                    .indexes()
                    .size();
              });
      Thread others = new Thread(chores);
      Thread builder = Thread.currentThread();
      AtomicInteger turns = new AtomicInteger();
      doAnswer(
              call -> {
                // The first snapshot is not yet in a turn.
                if (Thread.currentThread() == builder
                    && turns.incrementAndGet() > 1
                    && !chores.isDone()) {
                  if (turns.get() == 2) {
                    others.start();
                  }
                  awaitThat(() -> chores.isDone() || others.getState() == Thread.State.WAITING);
                }
                return call.callRealMethod();
              })
          .when(test.database)
          .scan();

      Table indexed =
          test.alter(
              table.withIndexes(List.of(new Index("i", NAME, Index.Target.VALUES, Map.of()))));

      assertThat(chores.get()).as("indexes that were finished before the chores").isZero();
      assertThat(test.rowKeys(indexed, new Filter(NAME, Filter.Operator.EQ, NAME)))
          .hasSize(ROWS + 1);
      assertThat(test.problems()).isEmpty();
    }
  }

  private static Table table(String name) {
    return Table.dense(TestStore.KEYSPACE, name, ScalarType.UTF8, ScalarType.BYTES)
        .withColumns(List.of(new ColumnSpec(NAME, ColumnSpec.Role.REGULAR, ScalarType.UTF8)));
  }

  private static void put(TestStore test, Table table, int row) {
    test.write(table, Bytes.ofInt(row), List.of(new Change.Put(NAME, NAME, 1, 0)));
  }
}
