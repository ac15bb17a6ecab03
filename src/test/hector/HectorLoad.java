package dev.heirloom.testing;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import me.prettyprint.cassandra.serializers.ByteBufferSerializer;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.cassandra.service.CassandraHostConfigurator;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.HColumn;
import me.prettyprint.hector.api.beans.HCounterColumn;
import me.prettyprint.hector.api.exceptions.HUnavailableException;
import me.prettyprint.hector.api.exceptions.HectorException;
import me.prettyprint.hector.api.factory.HFactory;
import me.prettyprint.hector.api.mutation.Mutator;

/**
 * An application that writes, deletes and reads each family of the shop through Hector, with its
 * default level of QUORUM and its default retries. It answers each line of input with its tallies.
 * When the input ends it reads everything back, and exits with 1 if anything failed or was wrong.
 */
public final class HectorLoad {
  private static final ByteBufferSerializer BYTES = ByteBufferSerializer.get();
  private static final StringSerializer TEXT = StringSerializer.get();
  private static final int WORKERS = 3;
  private static final int ROWS = 50;
  private static final int PAUSE_MILLIS = 200;

  private final Keyspace keyspace;
  private final AtomicLong calls = new AtomicLong();
  private final AtomicLong failed = new AtomicLong();
  private final AtomicLong wrong = new AtomicLong();
  private final AtomicLong paused = new AtomicLong();
  private final AtomicLong addedTwice = new AtomicLong();
  private volatile boolean stopping;

  /** A cell. Its super column is null in a standard family. */
  private record Place(String family, ByteBuffer key, String superColumn, ByteBuffer name) {
    boolean isCounter() {
      return family.equals("Visits") || family.equals("Votes");
    }
  }

  private HectorLoad(Keyspace keyspace) {
    this.keyspace = keyspace;
  }

  /** Takes the gateways' addresses, separated by commas, and the keyspace. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    var cluster = HFactory.getOrCreateCluster("shop", new CassandraHostConfigurator(arguments[0]));
    System.exit(new HectorLoad(HFactory.createKeyspace(arguments[1], cluster)).run() ? 0 : 1);
  }

  private boolean run() throws IOException, InterruptedException {
    List<Worker> workers = new ArrayList<>();
    for (int id = 0; id < WORKERS; id++) {
      workers.add(new Worker(id));
    }
    workers.forEach(Thread::start);
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    while (input.readLine() != null) {
      System.out.println(tallies());
    }
    stopping = true;
    for (Worker worker : workers) {
      worker.join();
    }
    long cells = workers.stream().mapToLong(worker -> worker.expected.size()).sum();
    System.out.println(tallies() + " readBack=" + cells);
    return failed.get() == 0 && wrong.get() == 0;
  }

  private String tallies() {
    return "calls=%s failed=%s wrong=%s paused=%s addedTwice=%s"
        .formatted(calls, failed, wrong, paused, addedTwice);
  }

  /** Keeps to rows of its own, so that it knows what each must hold. */
  private final class Worker extends Thread {
    private final int id;
    private final Random random;

    /** A value, a counter's total, or null for a cell that was deleted. */
    private final Map<Place, Object> expected = new HashMap<>();

    private final List<Place> written = new ArrayList<>();

    Worker(int id) {
      this.id = id;
      random = new Random(id);
      setUncaughtExceptionHandler((thread, e) -> complain(failed, e));
    }

    @Override
    public void run() {
      for (long step = 0; !stopping; step++) {
        Place place = anyPlace();
        String value = id + "-" + step;
        attempt(place, () -> write(place, value));
        attempt(place, () -> check(place));
        Place earlier = written.get(random.nextInt(written.size()));
        attempt(earlier, () -> check(earlier));
        attempt(place, () -> search(place));
        LockSupport.parkNanos(PAUSE_MILLIS * 1_000_000L);
      }
      List.copyOf(expected.keySet()).forEach(place -> attempt(place, () -> check(place)));
    }

    private Place anyPlace() {
      ByteBuffer key = text("w" + id + "-" + random.nextInt(ROWS));
      int n = random.nextInt(4);
      ByteBuffer number = ByteBuffer.allocate(8).putLong(0, n);
      ByteBuffer small = ByteBuffer.allocate(4).putInt(0, n);
      String superColumn = "s" + random.nextInt(3);
      return switch (random.nextInt(8)) {
        case 0 ->
            new Place(
                "Users", key, null, text(List.of("state", "state", "value", "undeclared").get(n)));
        case 1 -> new Place("Orders", key, superColumn, number);
        case 2 -> new Place("Events", key, null, number);
        case 3 ->
            new Place(
                "Places",
                key,
                null,
                n == 0 ? composite(text("US")) : composite(text("US"), small, text("x")));
        case 4 ->
            new Place(
                "Tags",
                key,
                null,
                ByteBuffer.allocate(13)
                    .put((byte) 0x80)
                    .put((byte) 'l')
                    .put(composite(number))
                    .flip());
        case 5 -> new Place("Stock", composite(key, small), null, text("n"));
        case 6 -> new Place("Visits", key, null, text("page" + n));
        default -> new Place("Votes", key, superColumn, text("choice" + n));
      };
    }

    private void attempt(Place place, Runnable call) {
      try {
        call.run();
      } catch (HectorException e) {
        complain(failed, place.family + ": " + e);
      }
    }

    private void write(Place place, String value) {
      calls.incrementAndGet();
      written.add(place);
      Mutator<ByteBuffer> mutator = HFactory.createMutator(keyspace, BYTES);
      if (place.isCounter()) {
        add(place, mutator);
      } else if (random.nextInt(6) == 0) {
        if (place.superColumn == null) {
          mutator.delete(place.key, place.family, place.name, BYTES);
        } else {
          mutator.subDelete(place.key, place.family, place.superColumn, place.name, TEXT, BYTES);
        }
        expected.put(place, null);
      } else {
        HColumn<ByteBuffer, String> column = HFactory.createColumn(place.name, value, BYTES, TEXT);
        if (place.superColumn == null) {
          mutator.insert(place.key, place.family, column);
        } else {
          mutator.insert(
              place.key,
              place.family,
              HFactory.createSuperColumn(place.superColumn, List.of(column), TEXT, BYTES, TEXT));
        }
        expected.put(place, value);
      }
    }

    private void add(Place place, Mutator<ByteBuffer> mutator) {
      HCounterColumn<ByteBuffer> one = HFactory.createCounterColumn(place.name, 1, BYTES);
      if (place.superColumn == null) {
        mutator.insertCounter(place.key, place.family, one);
      } else {
        try {
          mutator.insertCounter(
              place.key,
              place.family,
              HFactory.createCounterSuperColumn(place.superColumn, List.of(one), TEXT, BYTES));
        } catch (HUnavailableException e) {
          paused.incrementAndGet();
          return;
        }
      }
      expected.merge(place, 1L, (total, more) -> (Long) total + 1);
    }

    private void check(Place place) {
      calls.incrementAndGet();
      Object found = read(place);
      Object wanted = expected.get(place);
      if (found instanceof Long total && total == (wanted == null ? 0 : (Long) wanted) + 1) {
        // Hector sends an addition again after a timeout, although the first may have been applied.
        addedTwice.incrementAndGet();
        expected.put(place, total);
      } else if (!Objects.equals(found, wanted)) {
        complain(wrong, place.family + " has " + found + " instead of " + wanted);
      }
    }

    private Object read(Place place) {
      if (place.isCounter()) {
        List<HCounterColumn<ByteBuffer>> counters =
            place.superColumn == null
                ? HFactory.createCounterSliceQuery(keyspace, BYTES, BYTES)
                    .setColumnFamily(place.family)
                    .setKey(place.key)
                    .setColumnNames(place.name)
                    .execute()
                    .get()
                    .getColumns()
                : HFactory.createSubSliceCounterQuery(keyspace, BYTES, TEXT, BYTES)
                    .setColumnFamily(place.family)
                    .setKey(place.key)
                    .setSuperColumn(place.superColumn)
                    .setColumnNames(place.name)
                    .execute()
                    .get()
                    .getColumns();
        return counters.isEmpty() ? null : counters.get(0).getValue();
      }
      HColumn<ByteBuffer, String> column =
          place.superColumn == null
              ? HFactory.createColumnQuery(keyspace, BYTES, BYTES, TEXT)
                  .setColumnFamily(place.family)
                  .setKey(place.key)
                  .setName(place.name)
                  .execute()
                  .get()
              : HFactory.createSubColumnQuery(keyspace, BYTES, TEXT, BYTES, TEXT)
                  .setColumnFamily(place.family)
                  .setKey(place.key)
                  .setSuperColumn(place.superColumn)
                  .setColumn(place.name)
                  .execute()
                  .get();
      return column == null ? null : column.getValue();
    }

    /** Looks for a row that was just written: through the index if it can, or else by a scan. */
    private void search(Place place) {
      if (!(expected.get(place) instanceof String value)) {
        return;
      }
      calls.incrementAndGet();
      ByteBuffer open = text("");
      List<ByteBuffer> keys = new ArrayList<>();
      if (place.name.equals(text("state"))) {
        HFactory.createIndexedSlicesQuery(keyspace, BYTES, BYTES, TEXT)
            .setColumnFamily(place.family)
            .addEqualsExpression(place.name, value)
            .setColumnNames(place.name)
            .execute()
            .get()
            .forEach(row -> keys.add(row.getKey()));
      } else if (place.superColumn == null) {
        HFactory.createRangeSlicesQuery(keyspace, BYTES, BYTES, TEXT)
            .setColumnFamily(place.family)
            .setKeys(place.key, open)
            .setRowCount(1)
            .setRange(open, open, true, 9)
            .execute()
            .get()
            .forEach(row -> keys.add(row.getKey()));
      } else {
        HFactory.createRangeSuperSlicesQuery(keyspace, BYTES, TEXT, BYTES, TEXT)
            .setColumnFamily(place.family)
            .setKeys(place.key, open)
            .setRowCount(1)
            .setRange("", "", true, 9)
            .execute()
            .get()
            .forEach(row -> keys.add(row.getKey()));
      }
      if (!keys.equals(List.of(place.key))) {
        complain(
            wrong,
            place.family
                + " was searched for "
                + value
                + ", and gave "
                + keys.size()
                + " rows that are not just its own");
      }
    }
  }

  private static void complain(AtomicLong tally, Object what) {
    tally.incrementAndGet();
    System.err.println(what);
  }

  private static ByteBuffer text(String text) {
    return ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8));
  }

  private static ByteBuffer composite(ByteBuffer... components) {
    ByteBuffer name =
        ByteBuffer.allocate(
            List.of(components).stream().mapToInt(part -> part.remaining() + 3).sum());
    for (ByteBuffer component : components) {
      name.putShort((short) component.remaining()).put(component.duplicate()).put((byte) 0);
    }
    return name.flip();
  }
}
