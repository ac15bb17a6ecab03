package dev.heirloom.benchmark;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.testing.Drivers;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Prepared statements through the Java driver, on one connection to one server. */
final class NativeLoad implements AutoCloseable {
  private static final int PARTITIONS = 200;
  private static final int ROWS = 500;
  private static final int SLICE = 100;
  private static final int DRIVERS_PAGE_SIZE = 5_000;

  private final CqlSession session;
  private final Meter meter;
  private final PreparedStatement insert;
  private final PreparedStatement get;
  private final PreparedStatement slice;
  private final AtomicInteger inserted = new AtomicInteger();

  /** What was measured, or the sum of several measurements. */
  record Sample(long calls, long cpuMicros, long compilingMicros, double seconds) {
    static final Sample NONE = new Sample(0, 0, 0, 0);

    Sample plus(Sample other) {
      return new Sample(
          calls + other.calls,
          cpuMicros + other.cpuMicros,
          compilingMicros + other.compilingMicros,
          seconds + other.seconds);
    }

    double cpuPerCall() {
      return (double) cpuMicros / calls;
    }

    double callsPerSecond() {
      return calls / seconds;
    }
  }

  NativeLoad(InetSocketAddress address, ProcessHandle server) {
    meter = new Meter(server);
    session = Drivers.connect(address);
    session.execute(
        "CREATE KEYSPACE b WITH replication = {'class':'SimpleStrategy','replication_factor':1}");
    session.execute("CREATE TABLE b.t (k int, c int, n bigint, v text, PRIMARY KEY (k, c))");
    insert = session.prepare("INSERT INTO b.t (k, c, n, v) VALUES (?, ?, ?, ?)");
    get = session.prepare("SELECT c, n, v FROM b.t WHERE k = ? AND c = ?");
    slice = session.prepare("SELECT c, n, v FROM b.t WHERE k = ? AND c >= ? LIMIT " + SLICE);
  }

  /** Writes the rows that the reads ask for. */
  void fill() {
    run(this::insert, 64, () -> inserted.get() < PARTITIONS * ROWS);
  }

  CompletionStage<?> insert() {
    int number = inserted.getAndIncrement();
    int row = number % ROWS;
    return session.executeAsync(insert.bind(number / ROWS, row, (long) number, text(number)));
  }

  CompletionStage<?> get() {
    return read(get, 1);
  }

  CompletionStage<?> slice() {
    return read(slice, SLICE);
  }

  /** Keeps this many calls in flight. The server's CPU counts until it is quiet again. */
  Sample measure(Supplier<CompletionStage<?>> call, int inFlight, double seconds)
      throws IOException, InterruptedException {
    Meter.Cpu before = meter.cpu();
    long start = System.nanoTime();
    long calls = run(call, inFlight, () -> System.nanoTime() - start < seconds * 1e9);
    double taken = (System.nanoTime() - start) / 1e9;
    meter.awaitQuiet();
    Meter.Cpu after = meter.cpu();
    return new Sample(
        calls, after.work() - before.work(), after.compiling() - before.compiling(), taken);
  }

  private CompletionStage<?> read(PreparedStatement select, int count) {
    int key = ThreadLocalRandom.current().nextInt(PARTITIONS);
    int first = ThreadLocalRandom.current().nextInt(ROWS - count + 1);
    return session
        .executeAsync(select.bind(key, first).setPageSize(DRIVERS_PAGE_SIZE))
        .thenAccept(answer -> check(answer, key, first, count));
  }

  private static void check(AsyncResultSet answer, int key, int first, int count) {
    int next = first;
    for (Row row : answer.currentPage()) {
      int number = key * ROWS + next;
      if (row.getInt(0) != next++
          || row.getLong(1) != number
          || !row.getString(2).equals(text(number))) {
        throw new IllegalStateException("A wrong row: " + row.getFormattedContents());
      }
    }
    if (next != first + count) {
      throw new IllegalStateException((next - first) + " rows where " + count + " were due");
    }
  }

  private static String text(int number) {
    return "the value of row " + number;
  }

  private static long run(Supplier<CompletionStage<?>> call, int inFlight, BooleanSupplier goesOn) {
    LongAdder calls = new LongAdder();
    List<CompletableFuture<Void>> chains =
        Stream.generate(CompletableFuture<Void>::new).limit(inFlight).toList();
    chains.forEach(end -> chain(call, goesOn, calls, end));
    chains.forEach(CompletableFuture::join);
    return calls.sum();
  }

  private static void chain(
      Supplier<CompletionStage<?>> call,
      BooleanSupplier goesOn,
      LongAdder calls,
      CompletableFuture<Void> end) {
    if (!goesOn.getAsBoolean()) {
      end.complete(null);
      return;
    }
    calls.increment();
    call.get()
        .thenRun(() -> chain(call, goesOn, calls, end))
        .exceptionally(
            failure -> {
              end.completeExceptionally(failure);
              return null;
            });
  }

  @Override
  public void close() {
    session.close();
  }
}
