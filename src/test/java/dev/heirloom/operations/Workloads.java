package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.operations.Calls.KEYSPACE;
import static dev.heirloom.operations.Calls.bytes;
import static dev.heirloom.operations.Calls.everyColumn;
import static dev.heirloom.operations.Calls.insertion;
import static dev.heirloom.operations.Calls.row;
import static dev.heirloom.operations.Calls.text;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static java.util.stream.Collectors.toSet;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Writers of every kind, to run at once. */
final class Workloads {
  private static final String COUNTERS = "Counters";
  private static final String COLOURS = "Colours";
  private static final String COLOUR = "colour";

  private Workloads() {}

  static List<Workload> create(HeirloomClient client) {
    Calls.createKeyspace(client);
    CfDef counters = new CfDef(KEYSPACE, COUNTERS).setDefault_validation_class("CounterColumnType");
    client.run(thrift -> thrift.system_add_column_family(counters));
    client.run(thrift -> thrift.system_add_column_family(indexed(new CfDef(KEYSPACE, COLOURS))));
    return List.of(
        new Batches("first"), new Batches("second"), new Counts(), new Colours(), new Schemas());
  }

  private static CfDef indexed(CfDef family) {
    return family.setColumn_metadata(
        List.of(new ColumnDef(bytes(COLOUR), "BytesType").setIndex_type(IndexType.KEYS)));
  }

  private static Set<String> keysWithColour(HeirloomClient client, String family, String colour) {
    IndexExpression equal = new IndexExpression(bytes(COLOUR), IndexOperator.EQ, bytes(colour));
    IndexClause clause = new IndexClause(List.of(equal), bytes(""), Integer.MAX_VALUE);
    return client
        .call(
            thrift ->
                thrift.get_indexed_slices(new ColumnParent(family), clause, everyColumn(), ONE))
        .stream()
        .map(slice -> text(slice.getKey()))
        .collect(toSet());
  }

  /** Each batch appends to three rows, and deletes by name from one and by range from another. */
  private static final class Batches extends Workload {
    private final String prefix;

    Batches(String prefix) {
      this.prefix = prefix;
    }

    @Override
    void call(HeirloomClient client, int n) {
      Mutation append = insertion(name(n), "a value of some length", n);
      SlicePredicate previous = new SlicePredicate().setColumn_names(List.of(bytes(name(n - 1))));
      SlicePredicate older =
          new SlicePredicate()
              .setSlice_range(new SliceRange(bytes(name(0)), bytes(name(n - 1)), false, 1));
      Map<ByteBuffer, Map<String, List<Mutation>>> batch =
          Map.of(
              bytes(prefix + "-all"), Map.of(FAMILY, List.of(append)),
              bytes(prefix + "-named"), Map.of(FAMILY, List.of(append, deletion(previous, n))),
              bytes(prefix + "-range"), Map.of(FAMILY, List.of(append, deletion(older, n))));
      client.run(thrift -> thrift.atomic_batch_mutate(batch, ONE));
    }

    @Override
    Object expectedAfter(int calls) {
      List<String> all = IntStream.rangeClosed(1, calls).mapToObj(Batches::name).toList();
      List<String> last = all.subList(Math.max(0, calls - 1), calls);
      return List.of(last, last, all);
    }

    @Override
    Object observe(HeirloomClient client) {
      return List.of(names(client, "-named"), names(client, "-range"), names(client, "-all"));
    }

    private List<String> names(HeirloomClient client, String suffix) {
      return row(client, FAMILY, prefix + suffix).stream()
          .map(cell -> text(cell.getColumn().getName()))
          .toList();
    }

    private static Mutation deletion(SlicePredicate what, long timestamp) {
      return new Mutation().setDeletion(new Deletion().setPredicate(what).setTimestamp(timestamp));
    }

    private static String name(int n) {
      return String.valueOf(1_000_000_000 + n);
    }
  }

  /** An addition that is lost, or replayed twice, shows in the sum. */
  private static final class Counts extends Workload {
    @Override
    void call(HeirloomClient client, int n) {
      CounterColumn one = new CounterColumn(bytes("hits"), 1);
      client.run(thrift -> thrift.add(bytes("page"), new ColumnParent(COUNTERS), one, ONE));
    }

    @Override
    Object expectedAfter(int calls) {
      return (long) calls;
    }

    @Override
    Object observe(HeirloomClient client) {
      return row(client, COUNTERS, "page").stream()
          .mapToLong(cell -> cell.getCounter_column().getValue())
          .sum();
    }
  }

  /** Recolours and removes rows, which are then read both by key and through the index. */
  private static final class Colours extends Workload {
    private static final int ROWS = 23;
    private static final int KINDS = 7;

    @Override
    void call(HeirloomClient client, int n) {
      ByteBuffer key = bytes("row" + n % ROWS);
      if (removes(n)) {
        client.run(thrift -> thrift.remove(key, new ColumnPath(COLOURS), n, ONE));
      } else {
        List<Mutation> recolour = List.of(insertion(COLOUR, "c" + n % KINDS, n));
        client.run(thrift -> thrift.batch_mutate(Map.of(key, Map.of(COLOURS, recolour)), ONE));
      }
    }

    @Override
    Object expectedAfter(int calls) {
      Map<String, String> colours = new TreeMap<>();
      IntStream.rangeClosed(Math.max(1, calls - ROWS + 1), calls)
          .filter(n -> !removes(n))
          .forEach(n -> colours.put("row" + n % ROWS, "c" + n % KINDS));
      return List.of(colours, colours);
    }

    @Override
    Object observe(HeirloomClient client) {
      Map<String, String> byKey = new TreeMap<>();
      for (int i = 0; i < ROWS; i++) {
        String key = "row" + i;
        row(client, COLOURS, key).forEach(cell -> byKey.put(key, text(cell.column.getValue())));
      }
      Map<String, String> byIndex = new TreeMap<>();
      for (int i = 0; i < KINDS; i++) {
        String colour = "c" + i;
        keysWithColour(client, COLOURS, colour)
            .forEach(key -> byIndex.merge(key, colour, String::concat));
      }
      return List.of(byKey, byIndex);
    }

    private static boolean removes(int n) {
      return n % 5 == 0;
    }
  }

  /** Adds a family, fills it, indexes it, truncates it and drops it, over and over. */
  private static final class Schemas extends Workload {
    private static final String NAME = "Passing";
    private static final int ROWS = 300;
    private static final List<String> STAGES =
        List.of(
            "absent",
            "0 rows",
            ROWS + " rows",
            ROWS + " rows, " + ROWS + " indexed",
            "0 rows, 0 indexed");

    @Override
    void call(HeirloomClient client, int n) {
      CfDef family = new CfDef(KEYSPACE, NAME);
      client.run(
          thrift -> {
            switch (n % STAGES.size()) {
              case 1 -> thrift.system_add_column_family(family);
              case 2 -> thrift.atomic_batch_mutate(rows(n), ONE);
              case 3 -> thrift.system_update_column_family(indexed(family));
              case 4 -> thrift.truncate(NAME);
              default -> thrift.system_drop_column_family(NAME);
            }
          });
    }

    @Override
    Object expectedAfter(int calls) {
      return STAGES.get(calls % STAGES.size());
    }

    @Override
    Object observe(HeirloomClient client) {
      return client.describeKeyspace(KEYSPACE).getCf_defs().stream()
          .filter(family -> family.getName().equals(NAME))
          .map(family -> describe(client, family))
          .findAny()
          .orElse("absent");
    }

    private static String describe(HeirloomClient client, CfDef family) {
      List<ByteBuffer> keys = List.copyOf(rows(0).keySet());
      Map<ByteBuffer, Integer> counts =
          client.call(
              thrift -> thrift.multiget_count(keys, new ColumnParent(NAME), everyColumn(), ONE));
      String rows = counts.values().stream().mapToInt(count -> count).sum() + " rows";
      return family.getColumn_metadata().isEmpty()
          ? rows
          : rows + ", " + keysWithColour(client, NAME, "red").size() + " indexed";
    }

    private static Map<ByteBuffer, Map<String, List<Mutation>>> rows(long timestamp) {
      Map<ByteBuffer, Map<String, List<Mutation>>> rows = new HashMap<>();
      for (int i = 0; i < ROWS; i++) {
        rows.put(bytes("row" + i), Map.of(NAME, List.of(insertion(COLOUR, "red", timestamp))));
      }
      return rows;
    }
  }
}
