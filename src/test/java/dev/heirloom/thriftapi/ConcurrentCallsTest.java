package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thrift.ConsistencyLevel.QUORUM;
import static dev.heirloom.thrift.ConsistencyLevel.SERIAL;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.allKeys;
import static dev.heirloom.thriftapi.Structs.batch;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.deletion;
import static dev.heirloom.thriftapi.Structs.increment;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.put;
import static dev.heirloom.thriftapi.Structs.reversed;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.Mutation;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Many connections at once, on one row. */
class ConcurrentCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  private static final int CLIENTS = 8;
  private static final int ROUNDS = 200;
  private static final ByteBuffer KEY = text("key");

  @Test
  void noCounterAdditionIsLost() throws Exception {
    SERVER.connect().system_add_column_family(SERVER.counters("C"));
    inParallel(
        (client, id, round) -> {
          client.add(KEY, parent("C"), counter("hits", 1), ONE);
          client.batch_mutate(
              batch("key", "C", increment(counter("hits", 2)), increment(counter("hits", 4))), ONE);
        });
    assertThat(SERVER.connect().get(KEY, path("C", "hits"), ONE).counter_column.value)
        .isEqualTo(7L * CLIENTS * ROUNDS);
  }

  @Test
  void exactlyOneOfManyRacingCasCallsWins() throws Exception {
    SERVER.connect().system_add_column_family(SERVER.family("F"));
    List<Integer> wonRounds = Collections.synchronizedList(new ArrayList<>());
    CyclicBarrier together = new CyclicBarrier(CLIENTS);
    inParallel(
        (client, id, round) -> {
          List<Column> expected = round == 0 ? List.of() : List.of(column("round", "" + round, 0));
          List<Column> next = List.of(column("round", "" + (round + 1), 0));
          together.await(2, TimeUnit.MINUTES);
          if (client.cas(KEY, "F", expected, next, SERIAL, QUORUM).success) {
            wonRounds.add(round);
          }
        });
    assertThat(wonRounds).isEqualTo(IntStream.range(0, ROUNDS).boxed().toList());
  }

  @Test
  void noReaderSeesHalfABatchOfOneRow() throws Exception {
    ThriftClient first = SERVER.connect();
    first.system_add_column_family(SERVER.family("F"));
    AtomicLong clock = new AtomicLong();
    replaceRow(first, clock.addAndGet(2));
    inParallel(
        (client, id, round) -> {
          if (id % 2 == 0) {
            replaceRow(client, clock.addAndGet(2));
            return;
          }
          List<ColumnOrSuperColumn> row =
              id == 1
                  ? client.get_range_slices(parent("F"), EVERYTHING, allKeys(1), ONE).get(0).columns
                  : client.get_slice(
                      KEY, parent("F"), id == 3 ? reversed("", "", 100) : EVERYTHING, ONE);
          assertThat(row).hasSize(40);
          assertThat(row.stream().map(cell -> cell.column.timestamp).distinct()).hasSize(1);
        });
  }

  /** The row is too large for the store to keep in one piece. */
  private static void replaceRow(ThriftClient client, long time) throws TException {
    List<Mutation> mutations = new ArrayList<>(List.of(deletion(null, time - 1)));
    for (int i = 0; i < 40; i++) {
      mutations.add(put(column(i + "/" + time % 3, "v".repeat(400), time)));
    }
    client.batch_mutate(Map.of(KEY, Map.of("F", mutations)), ONE);
  }

  private static void inParallel(Round work) throws Exception {
    List<Callable<Void>> tasks = new ArrayList<>();
    for (int i = 0; i < CLIENTS; i++) {
      int id = i;
      ThriftClient client = SERVER.connect();
      tasks.add(
          () -> {
            for (int round = 0; round < ROUNDS; round++) {
              work.run(client, id, round);
            }
            return null;
          });
    }
    ExecutorService threads = Executors.newFixedThreadPool(CLIENTS);
    try {
      for (Future<Void> task : threads.invokeAll(tasks)) {
        task.get();
      }
    } finally {
      threads.shutdownNow();
    }
  }

  private interface Round {
    void run(ThriftClient client, int id, int round) throws Exception;
  }
}
