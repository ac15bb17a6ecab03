package dev.heirloom.migrate.copy;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.client.RowScan;
import dev.heirloom.client.bulk.Connections;
import dev.heirloom.client.bulk.Workers;
import dev.heirloom.migrate.LegacySchema;
import dev.heirloom.migrate.MoveException;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Token;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Copies a keyspace's schema and live cells from one Thrift server to another, or compares them.
 */
public final class KeyspaceCopy {
  private static final int SHARES = 64;

  private final ConnectionSettings from;
  private final ConnectionSettings to;
  private final int threads;
  private final KsDef keyspace;
  private final List<CfDef> families;
  private final List<String> unreachableTables;
  private final String sourcePartitioner;

  /** Reads the source's schema. A null {@code family} stands for all. */
  public KeyspaceCopy(
      ConnectionSettings from,
      ConnectionSettings to,
      String keyspaceName,
      @Nullable String family,
      int threads) {
    if (from.address().equals(to.address())) {
      throw new MoveException("The source and the target are both " + to.address());
    }
    if (Schema.isCassandrasOwn(keyspaceName)) {
      throw new MoveException(keyspaceName + " describes the server itself, and cannot be copied");
    }
    this.from = from.withKeyspace(keyspaceName);
    this.to = to.withKeyspace(keyspaceName);
    this.threads = threads;
    try (HeirloomClient source = HeirloomClient.connect(this.from)) {
      keyspace = source.describeKeyspace(keyspaceName);
      String only = family == null ? null : source.family(family).definition().name();
      families =
          keyspace.getCf_defs().stream()
              .filter(each -> only == null || each.getName().equals(only))
              .sorted(Comparator.comparing(CfDef::getName))
              .toList();
      unreachableTables =
          only == null ? new LegacySchema(source).hiddenFromThrift(keyspace) : List.of();
      sourcePartitioner = source.call(Cassandra.Iface::describe_partitioner);
    }
  }

  /** The keyspace's CQL3 tables. Thrift has no definitions of them, so they are left out. */
  public List<String> unreachableTables() {
    return unreachableTables;
  }

  /** Creates what the target lacks, then copies each family and reports it. */
  public void copy(Progress progress, Consumer<Tally> report) {
    try (HeirloomClient target = HeirloomClient.connect(to.withKeyspace(null));
        Connections sources = new Connections(from);
        Connections targets = new Connections(to)) {
      List<CfDef> copies = new SchemaCopy(target, keyspace).create(families);
      try (Workers workers = new Workers(threads)) {
        for (CfDef copy : copies) {
          FamilyDefinition family = FamilyDefinition.of(copy);
          boolean hasDefaultTtl = copy.getDefault_time_to_live() > 0;
          Tally tally = new Tally(family.name(), progress);
          inParallel(
              workers,
              sourcePartitioner,
              share ->
                  new RangeCopy(targets.get(), family, hasDefaultTtl, tally)
                      .copy(share.apply(sources.get().family(family).scan())));
          report.accept(tally);
        }
      }
    }
  }

  /** Compares each family on both sides and reports it. This writes nothing. */
  public void verify(Progress progress, Consumer<Tally> report) {
    try (HeirloomClient target = HeirloomClient.connect(to.withKeyspace(null));
        Connections sources = new Connections(from);
        Connections targets = new Connections(to);
        Workers workers = new Workers(threads)) {
      SchemaCopy schema = new SchemaCopy(target, keyspace);
      String targetPartitioner = target.call(Cassandra.Iface::describe_partitioner);
      for (CfDef original : families) {
        FamilyDefinition family = FamilyDefinition.of(original);
        Tally tally = new Tally(family.name(), progress);
        Optional<FamilyDefinition> copy = schema.find(original).map(FamilyDefinition::of);
        if (copy.isEmpty()) {
          tally.countDifference(() -> family.name() + ": the family is missing from the target");
        } else {
          if (!copy.get().equals(family)) {
            tally.countDifference(() -> family.name() + ": the types of keys or values differ");
          }
          inParallel(
              workers,
              sourcePartitioner,
              share -> comparison(sources, targets, family, tally).compareWithTarget(share));
          inParallel(
              workers,
              targetPartitioner,
              share -> comparison(sources, targets, family, tally).findExtraRows(share));
        }
        report.accept(tally);
      }
    }
  }

  private static RangeComparison comparison(
      Connections sources, Connections targets, FamilyDefinition family, Tally tally) {
    return new RangeComparison(sources.get().family(family), targets.get().family(family), tally);
  }

  private static void inParallel(
      Workers workers, String partitioner, Consumer<UnaryOperator<RowScan>> task) {
    Partitioner known = Partitioner.withClassName(partitioner).orElse(null);
    for (int i = 0; i < (known == null ? 1 : SHARES); i++) {
      int share = i;
      UnaryOperator<RowScan> narrow =
          scan ->
              known == null
                  ? scan
                  : scan.betweenTokens(border(known, share), border(known, share + 1));
      workers.submit(() -> task.accept(narrow));
    }
    workers.finish();
  }

  private static String border(Partitioner ring, int share) {
    return ring.format(share % SHARES == 0 ? Token.MINIMUM : ring.border(share, SHARES));
  }
}
