package dev.heirloom.migrate.copy;

import dev.heirloom.bulk.Connections;
import dev.heirloom.bulk.Readers;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.RingShare;
import dev.heirloom.bulk.TableReader;
import dev.heirloom.bulk.Throttle;
import dev.heirloom.bulk.Workers;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Schema;
import dev.heirloom.store.Cursor;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Copies a keyspace's schema and live cells from one Thrift server to another, or compares them.
 */
public final class KeyspaceCopy implements AutoCloseable {
  private static final Pattern ORDERED_PARTITIONER = Pattern.compile("ByteOrdered|OrderPreserving");

  private final CopySettings settings;
  private final Consumer<String> warnings;
  private final Connections sources;
  private final Connections targets;
  private final Workers workers;

  public KeyspaceCopy(CopySettings settings, Consumer<String> warnings) {
    if (settings.from().address().equals(settings.to().address())) {
      throw new MoveException("The source and the target are both " + settings.to().address());
    }
    if (Schema.isCassandrasOwn(settings.keyspace())) {
      throw new MoveException(
          settings.keyspace() + " describes the server itself, and cannot be copied");
    }
    this.settings = settings;
    this.warnings = warnings;
    sources = new Connections(settings.from().withKeyspace(settings.keyspace()));
    targets = new Connections(settings.to().withKeyspace(settings.keyspace()));
    workers = new Workers(settings.threads());
  }

  /** Creates what the target lacks, then copies each family and table and reports it. */
  public void copy(Bookmarks bookmarks, Progress progress, Consumer<Tally> report) {
    try {
      Ends ends = survey(true);
      for (RemoteTable table : ends.tables) {
        Tally tally = new Tally(table.name(), progress);
        new TableJob(ends, table, ends.schema.find(table).orElseThrow(), tally).copy(bookmarks);
        report.accept(tally);
      }
      bookmarks.discard();
      if (!ends.missingViews.isEmpty()) {
        throw new MoveException(
            "The tables are copied, but not the materialized views %s. Create them on the target, or choose tables with --column-family"
                .formatted(String.join(", ", ends.missingViews)));
      }
    } catch (MoveException refusal) {
      // What the user must put right may take days, in which the source moves on.
      bookmarks.discard();
      throw refusal;
    } finally {
      bookmarks.save();
    }
  }

  /** Compares each family and table on both sides and reports it. This writes nothing. */
  public void verify(Progress progress, Consumer<Tally> report) {
    Ends ends = survey(false);
    for (RemoteTable table : ends.tables) {
      Tally tally = new Tally(table.name(), progress);
      Optional<RemoteTable> copy = ends.schema.find(table);
      if (copy.isEmpty()) {
        tally.countDifference(() -> table.name() + ": the family is missing from the target");
      } else {
        if (!copy.get().cells().equals(table.cells())) {
          tally.countDifference(() -> table.name() + ": the types of keys or values differ");
        }
        new TableJob(ends, table, copy.get(), tally).verify();
      }
      report.accept(tally);
    }
    for (String view : ends.missingViews) {
      Tally tally = new Tally(view, progress);
      tally.countDifference(() -> view + ": the materialized view is missing from the target");
      report.accept(tally);
    }
  }

  @Override
  public void close() {
    workers.close();
    sources.close();
    targets.close();
  }

  /** What the two servers hold. A ring is null if Heirloom lacks its partitioner. */
  private record Ends(
      List<RemoteTable> tables,
      SchemaCopy schema,
      List<String> missingViews,
      @Nullable Partitioner sourceRing,
      @Nullable Partitioner targetRing) {}

  private Ends survey(boolean createsSchema) {
    try (HeirloomClient source = HeirloomClient.connect(settings.from().withKeyspace(null));
        HeirloomClient target = HeirloomClient.connect(settings.to().withKeyspace(null))) {
      KeyspaceDefinition keyspace =
          KeyspaceDefinition.read(new CqlSession(source), settings.keyspace());
      boolean isWhole = settings.tables().isEmpty();
      List<RemoteTable> tables =
          (isWhole ? keyspace.tableNames() : settings.tables())
              .stream().distinct().map(name -> RemoteTable.named(keyspace, name)).toList();
      String from = source.call(Cassandra.Iface::describe_partitioner);
      String to = target.call(Cassandra.Iface::describe_partitioner);
      SchemaCopy schema = new SchemaCopy(new CqlSession(target), keyspace, warnings);
      if (createsSchema) {
        refuseReordering(from, to);
        schema.create(tables);
      }
      return new Ends(
          tables,
          schema,
          isWhole ? schema.missingViews() : List.of(),
          Partitioner.withClassName(from).orElse(null),
          Partitioner.withClassName(to).orElse(null));
    }
  }

  private void refuseReordering(String from, String to) {
    if (ORDERED_PARTITIONER.matcher(from).find()
        && !ORDERED_PARTITIONER.matcher(to).find()
        && !settings.allowsReordering()) {
      throw new MoveException(
          ("The source keeps rows in the order of their keys (%s) and the target does not (%s), so a range of keys would return other rows."
                  + " Start the target with the source's partitioner, or give --allow-reordering")
              .formatted(from, to));
    }
  }

  /** The work on one family or table, which the threads share by token. */
  private final class TableJob {
    private final Ends ends;
    private final RemoteTable original;
    private final RemoteTable copy;
    private final Tally tally;
    private final boolean sourceShowsCells;
    private final boolean targetShowsCells;

    TableJob(Ends ends, RemoteTable original, RemoteTable copy, Tally tally) {
      this.ends = ends;
      this.original = original;
      this.copy = copy;
      this.tally = tally;
      sourceShowsCells = Readers.showsCells(sources.get(), original);
      targetShowsCells = Readers.showsCells(targets.get(), copy);
    }

    void copy(Bookmarks bookmarks) {
      inParallel(
          ends.sourceRing,
          (index, share) -> {
            TableReader source = source();
            TableReader target =
                target(copy.isCql() ? Readers.Times.ASKED : Readers.Times.AS_REPORTED);
            // A target that has lost the marked row was emptied meanwhile, and needs it all again.
            Optional<RingShare> rest =
                bookmarks
                    .get(copy.name(), index)
                    .filter(key -> target.row(key).next() != null)
                    .map(share::restAfter)
                    .orElse(Optional.of(share));
            if (rest.isPresent()) {
              boolean readsTarget = settings.prunes() || RangeCopy.readsTarget(copy);
              writer(key -> bookmarks.put(copy.name(), index, key))
                  .copy(
                      readsTarget
                          ? pairs(source, target, rest.get())
                          : CellPair.unpaired(source.scan(rest.get())));
            }
          });
      if (settings.prunes()) {
        forExtraRows(pairs -> writer(key -> {}).copy(pairs));
      }
    }

    void verify() {
      Consumer<Cursor<CellPair>> compare =
          pairs -> new RangeComparison(original, tally).compare(pairs);
      inParallel(
          ends.sourceRing,
          (index, share) -> compare.accept(pairs(source(), target(Readers.Times.ASKED), share)));
      forExtraRows(compare);
    }

    /** On the same ring, two scans go side by side. Otherwise rows are looked up by key. */
    private Cursor<CellPair> pairs(TableReader source, TableReader target, RingShare share) {
      return isSameRing()
          ? CellPair.merge(source.scan(share), target.scan(share), original.order(share.ring()))
          : CellPair.bySourceRow(source.scan(share), target, original.order(null));
    }

    /** Looking rows up by key misses those that only the target has. */
    private void forExtraRows(Consumer<Cursor<CellPair>> action) {
      if (!isSameRing()) {
        inParallel(
            ends.targetRing,
            (index, share) ->
                action.accept(
                    CellPair.ofExtraRows(target(Readers.Times.ASKED).scan(share), source())));
      }
    }

    private boolean isSameRing() {
      return ends.sourceRing != null && ends.sourceRing == ends.targetRing;
    }

    private TableReader source() {
      return Readers.open(
          sources.get(), original, sourceShowsCells, Readers.Times.ESTIMATED, settings.throttle());
    }

    private TableReader target(Readers.Times times) {
      return Readers.open(targets.get(), copy, targetShowsCells, times, Throttle.NONE);
    }

    private RangeCopy writer(Consumer<Bytes> bookmark) {
      return new RangeCopy(targets.get(), copy, settings, tally, bookmark);
    }

    private void inParallel(@Nullable Partitioner ring, BiConsumer<Integer, RingShare> task) {
      List<RingShare> shares = RingShare.all(ring);
      IntStream.range(0, shares.size())
          .forEach(i -> workers.submit(() -> task.accept(i, shares.get(i))));
      workers.finish();
    }
  }
}
