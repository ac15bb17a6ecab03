package dev.heirloom.migrate.importing;

import static dev.heirloom.thriftapi.Structs.number;
import static dev.heirloom.thriftapi.Structs.text;
import static org.awaitility.Awaitility.await;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.thriftapi.Structs;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Seeded random writes and deletions on every kind of family and table that a release has. */
final class SampleWrites {
  static final List<String> KEYS = List.of("a", "b", "é", "\ud83d\ude00", "\uffee", "zz");
  private static final int DECLARED_COLUMNS = 70;
  private static final List<String> VALUE_FAMILIES =
      List.of("Dynamic", "Reversed", "Composite", "Aliased", "Static", "Super", "SuperStatic");

  private HeirloomClient client;
  private final String keyspace;
  private final SplittableRandom random;
  private final SampleCqlWrites cql;

  /** Before 2.1 a counter in such a row may or may not regain its old total with an increment. */
  private final Set<String> rowsWithDeletedCounters = new HashSet<>();

  private final long start = System.currentTimeMillis() * 1_000;
  private final Release release;
  private int stamps;
  private int shortestTtl = 1;

  /** {@code release} is the oldest that will hold the data. */
  SampleWrites(Release release, String keyspace, long seed) {
    this.release = release;
    this.keyspace = keyspace;
    this.random = new SplittableRandom(seed);
    this.cql =
        new SampleCqlWrites(
            text -> Answers.select(client, text), release, random, this::timestamp, this::ttl);
  }

  /** Goes on over this connection, at its consistency level. */
  void connect(HeirloomClient connection) {
    client = connection;
    if (stamps > 0) {
      client.use(keyspace);
    }
  }

  void define(int replicas) {
    List<ColumnDef> declared = new ArrayList<>();
    for (int i = 0; i < DECLARED_COLUMNS; i++) {
      declared.add(new ColumnDef(text(columnName(2 * i)), "LongType"));
    }
    declared.get(0).setIndex_type(IndexType.KEYS).setIndex_name("by_first");
    String lz4 = release.isAtLeast(Release.V2_0) ? "LZ4Compressor" : "SnappyCompressor";
    // Early in 1.0 a node cannot read what it has deflated.
    String deflate = release == Release.V1_0 ? "SnappyCompressor" : "DeflateCompressor";
    List<CfDef> families =
        List.of(
            family("Dynamic", "LongType", null).setComment("plain").setGc_grace_seconds(77_777),
            family("Reversed", "ReversedType(LongType)", "SnappyCompressor"),
            family("Composite", "CompositeType(LongType,ReversedType(LongType),LongType)", deflate),
            family("Aliased", "DynamicCompositeType(l=>LongType)", lz4),
            family("Static", "UTF8Type", lz4).setColumn_metadata(declared),
            superFamily("Super", "LongType", null),
            superFamily("SuperStatic", "UTF8Type", lz4).setColumn_metadata(declared.subList(1, 3)),
            family("Counters", "LongType", lz4).setDefault_validation_class("CounterColumnType"),
            superFamily("SuperCounters", "LongType", null)
                .setDefault_validation_class("CounterColumnType"));
    client.call(
        thrift ->
            thrift.system_add_keyspace(Structs.keyspace(keyspace, replicas).setCf_defs(families)));
    awaitAgreement();
    client.use(keyspace);
    cql.define();
  }

  private void awaitAgreement() {
    await()
        .pollDelay(Duration.ZERO)
        .until(() -> client.call(thrift -> thrift.describe_schema_versions()).size() == 1);
  }

  void run(int steps) {
    for (int i = 0; i < steps; i++) {
      int choice = random.nextInt(10);
      if (choice < 5) {
        change(VALUE_FAMILIES.get(random.nextInt(VALUE_FAMILIES.size())));
      } else if (choice < 7) {
        changeCounter(random.nextBoolean());
      } else {
        cql.change();
      }
    }
  }

  /** Lets the cells of one second expire, and writes no more of them. */
  void outliveShortTtls() throws InterruptedException {
    if (shortestTtl == 1) {
      shortestTtl = 3_600;
      Thread.sleep(2_000);
    }
  }

  /** Drops columns that hold cells, and adds one of them back. */
  void alter() {
    cql.alter();
  }

  private CfDef family(String name, String comparator, String compressor) {
    return new CfDef(keyspace, name)
        .setComparator_type(comparator)
        .setKey_validation_class("UTF8Type")
        .setDefault_validation_class("BytesType")
        .setCompression_options(
            compressor == null
                ? (release == Release.V1_0 ? Map.of() : Map.of("sstable_compression", ""))
                : Map.of("sstable_compression", compressor, "chunk_length_kb", "1"));
  }

  private CfDef superFamily(String name, String subcomparator, String compressor) {
    return family(name, "LongType", compressor)
        .setColumn_type("Super")
        .setSubcomparator_type(subcomparator);
  }

  private void change(String family) {
    ByteBuffer key = text(KEYS.get(random.nextInt(KEYS.size())));
    ByteBuffer superColumn = family.startsWith("Super") ? number(random.nextInt(3)) : null;
    int choice = random.nextInt(100);
    List<Mutation> mutations = new ArrayList<>();
    if (choice < 4) {
      ColumnPath path = new ColumnPath(family).setSuper_column(choice == 0 ? null : superColumn);
      long timestamp = timestamp();
      client.run(thrift -> thrift.remove(key, path, timestamp, client.consistency()));
      return;
    } else if (choice < 30) {
      SlicePredicate what =
          choice < 16 && superColumn == null && release.isAtLeast(Release.V2_0)
              ? range(family)
              : new SlicePredicate().setColumn_names(List.of(name(family, 2 * random.nextInt(8))));
      mutations.add(
          new Mutation()
              .setDeletion(
                  new Deletion()
                      .setSuper_column(superColumn)
                      .setPredicate(what)
                      .setTimestamp(timestamp())));
    } else {
      // A static row with most of its columns is stored unlike one with few.
      boolean isFull = family.equals("Static") && choice > 92;
      for (int i = 0; i < (isFull ? DECLARED_COLUMNS : 3); i++) {
        Column cell = cell(name(family, 2 * (isFull ? i : random.nextInt(8))), family);
        mutations.add(
            superColumn == null
                ? Structs.put(cell)
                : Structs.put(new SuperColumn(superColumn, List.of(cell))));
      }
    }
    client.run(
        thrift ->
            thrift.batch_mutate(Map.of(key, Map.of(family, mutations)), client.consistency()));
  }

  private Column cell(ByteBuffer name, String family) {
    ByteBuffer value =
        family.endsWith("Static")
            ? number(random.nextInt(3))
            : text("v".repeat(random.nextInt(40)));
    Column cell = new Column(name).setValue(value).setTimestamp(timestamp());
    int ttl = ttl();
    return ttl == 0 ? cell : cell.setTtl(ttl);
  }

  /** Names are even. Before 3.0 bounds are odd, since there two ranges that meet revive a cell. */
  private SlicePredicate range(String family) {
    int first = release.isAtLeast(Release.V3_0) ? random.nextInt(14) : 2 * random.nextInt(7) + 1;
    int last = first + 2 * random.nextInt(1, 3);
    SliceRange range = new SliceRange().setCount(Integer.MAX_VALUE).setReversed(false);
    switch (family) {
      case "Reversed" -> range.setStart(number(last)).setFinish(number(first));
      case "Composite" -> {
        Bytes prefix = Bytes.ofLong(random.nextInt(2));
        range.setStart(
            Composite.of(prefix, Bytes.ofLong(last)).withEnd(Composite.BEFORE).encode().toBuffer());
        range.setFinish(
            Composite.of(prefix, Bytes.ofLong(first)).withEnd(Composite.AFTER).encode().toBuffer());
      }
      case "Static" -> {
        // In 3.x a declared column that a range deleted comes back with the next compaction.
        boolean spansDeclared = !release.isAtLeast(Release.V2_2);
        range.setStart(text(columnName(first + first % 2) + "!"));
        range.setFinish(
            text(columnName(spansDeclared ? last + last % 2 : first + first % 2) + "~"));
      }
      default -> range.setStart(name(family, first)).setFinish(name(family, last));
    }
    return new SlicePredicate().setSlice_range(range);
  }

  private ByteBuffer name(String family, int position) {
    Bytes value = Bytes.ofLong(position);
    return switch (family) {
      case "Static", "SuperStatic" ->
          text(columnName(position) + (random.nextInt(4) == 0 ? "+" : ""));
      case "Aliased" ->
          new ByteSink().putShort(0x8000 | 'l').put(Composite.of(value).encode()).view().toBuffer();
      case "Composite" -> {
        // A part may be empty. A name may lack parts, except in 2.0, which at first refused that.
        List<Bytes> parts =
            List.of(
                Bytes.ofLong(random.nextInt(2)), value, random.nextBoolean() ? Bytes.EMPTY : value);
        int length = release == Release.V2_0 ? parts.size() : random.nextInt(1, 4);
        yield Composite.of(parts.subList(0, length)).encode().toBuffer();
      }
      default -> value.toBuffer();
    };
  }

  private void changeCounter(boolean isSuper) {
    String family = isSuper ? "SuperCounters" : "Counters";
    String key = KEYS.get(random.nextInt(KEYS.size()));
    int outer = random.nextInt(3);
    int inner = random.nextInt(3);
    ByteBuffer superColumn = isSuper ? number(outer) : null;
    if (rowsWithDeletedCounters.contains(family + key)) {
      return;
    }
    if (random.nextInt(10) > 0) {
      ColumnParent parent = new ColumnParent(family).setSuper_column(superColumn);
      CounterColumn counter = new CounterColumn(number(inner), random.nextInt(-5, 100));
      client.run(thrift -> thrift.add(text(key), parent, counter, client.consistency()));
      return;
    }
    // The row, a super column or one counter.
    int depth = Math.min(2, random.nextInt(4));
    if (depth < 2 && !release.isAtLeast(Release.V2_1)) {
      rowsWithDeletedCounters.add(family + key);
    }
    ColumnPath deleted =
        new ColumnPath(family)
            .setSuper_column(depth > 0 ? superColumn : null)
            .setColumn(depth > 1 ? number(inner) : null);
    // The node's clock stamps counters, and the pauses keep it from making ties.
    LockSupport.parkNanos(3_000_000);
    client.run(thrift -> thrift.remove_counter(text(key), deleted, client.consistency()));
    LockSupport.parkNanos(3_000_000);
  }

  /** They are all different, and often older than the last, so that arrival decides nothing. */
  private long timestamp() {
    stamps++;
    return start + 1_009L * (stamps / 4 - random.nextInt(40)) + stamps % 1_009;
  }

  private int ttl() {
    return switch (random.nextInt(8)) {
      case 0 -> shortestTtl;
      case 1 -> random.nextInt(3_600, 100_000);
      default -> 0;
    };
  }

  private static String columnName(int position) {
    return "c%03d".formatted(position);
  }
}
