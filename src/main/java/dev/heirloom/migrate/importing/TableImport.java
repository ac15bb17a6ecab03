package dev.heirloom.migrate.importing;

import dev.heirloom.bulk.Workers;
import dev.heirloom.client.Progress;
import dev.heirloom.migrate.nodes.Findings;
import dev.heirloom.migrate.nodes.SourceTable;
import dev.heirloom.migrate.nodes.SourceTable.SourceFile;
import dev.heirloom.migrate.sstable.Atom;
import dev.heirloom.migrate.sstable.CellShape;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.BulkWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Reads those of a table's files that are not yet in the store. */
final class TableImport {
  /** Each thread buffers a few megabytes, and more of them only wait for the store. */
  private static final int MOST_THREADS = 8;

  /** A checkpoint costs a flush, so small files share one. */
  private static final long NANOS_BETWEEN_CHECKPOINTS = TimeUnit.SECONDS.toNanos(5);

  private final BulkWriter writer;
  private final Table table;
  private final SourceTable source;
  private final long now;
  private final Findings findings;
  private final Progress progress;
  private final Checkpoint start;
  private final List<SourceFile> files;
  private final TableCounts counts;
  private final long totalBytes;
  private final AtomicLong bytesRead = new AtomicLong();
  private final Set<String> finished = new HashSet<>();
  private long lastSaved = System.nanoTime();

  TableImport(
      BulkWriter writer,
      Table table,
      SourceTable source,
      Checkpoint start,
      long now,
      Findings findings,
      Progress progress) {
    this.writer = writer;
    this.table = table;
    this.source = source;
    this.start = start;
    this.now = now;
    this.findings = findings;
    this.progress = progress;
    files =
        source.files().stream()
            .filter(file -> start.unread().contains(file.fingerprint()))
            .toList();
    counts = new TableCounts(table, source.files().size() - files.size());
    totalBytes = files.stream().mapToLong(file -> file.sstable().size()).sum();
  }

  TableCounts run(Path sortDirectory) throws IOException {
    if (!writer.progress(table).map(Checkpoint::decode).equals(Optional.of(start))) {
      writer.saveProgress(table, start.encode());
    }
    if (!files.isEmpty()) {
      if (table.isCounter()) {
        importCounters(sortDirectory);
      } else {
        importValues();
      }
      save();
      explain();
    }
    return counts;
  }

  /** The store's rules for timestamps merge files and replicas, in whatever order they come. */
  private void importValues() {
    try (Workers workers =
        new Workers(Math.min(MOST_THREADS, Runtime.getRuntime().availableProcessors()))) {
      for (SourceFile file : files) {
        workers.submit(
            () -> {
              PartWriter parts = new PartWriter(writer, table);
              if (read(file, parts)) {
                parts.flush();
                finish(file);
              }
            });
      }
      workers.finish();
    }
  }

  /** A total without one of its files would be wrong, so it is all of them or none. */
  private void importCounters(Path sortDirectory) throws IOException {
    PartWriter parts = new PartWriter(writer, table);
    try (CounterMerge merge = new CounterMerge(table, source, parts, now, sortDirectory)) {
      boolean whole = source.hasAllFiles();
      for (SourceFile file : files) {
        whole &= read(file, merge.sinkFor(file));
      }
      if (!whole) {
        findings.problem("Left out the counters of " + table + ", whose totals need every file");
        return;
      }
      merge.writeTotals();
    }
    parts.flush();
    files.forEach(file -> finished.add(file.fingerprint()));
  }

  private boolean read(SourceFile file, Atom.Sink sink) {
    try {
      file.sstable()
          .read(
              CellShape.of(table),
              new AtomFilter(table, file.isReplicaOf(), now, counts, sink),
              bytes -> progress.report(table.toString(), bytesRead.addAndGet(bytes), totalBytes));
      counts.files.increment();
      return true;
    } catch (IOException e) {
      findings.unreadable(file.sstable().path(), e);
      return false;
    }
  }

  private synchronized void finish(SourceFile file) {
    finished.add(file.fingerprint());
    if (System.nanoTime() - lastSaved > NANOS_BETWEEN_CHECKPOINTS) {
      save();
    }
  }

  private synchronized void save() {
    writer.saveProgress(table, start.afterReading(finished, source).encode());
    lastSaved = System.nanoTime();
  }

  private void explain() {
    long unchecked = files.stream().filter(file -> !file.sstable().hasChecksum()).count();
    if (unchecked > 0) {
      findings.note("%d files of %s have no checksum to verify".formatted(unchecked, table));
    }
    if (counts.foreignRows.sum() > 0) {
      findings.note(
          "Skipped %s rows of %s on nodes that are not their replicas"
              .formatted(counts.foreignRows, table));
    }
    if (counts.overflowedCells.sum() > 0) {
      findings.note(
          "%s cells of %s were to expire after January 2038. Cassandra lost them, and they stay lost."
              .formatted(counts.overflowedCells, table));
    }
  }
}
