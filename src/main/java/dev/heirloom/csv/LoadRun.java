package dev.heirloom.csv;

import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.Messages;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.client.Progress;
import dev.heirloom.csv.CellMaker.BadRecord;
import dev.heirloom.model.Timestamps;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One run of a {@link CsvLoader}: a pass that checks the file, then a pass that writes it. */
final class LoadRun {
  private static final int PROBLEMS_SHOWN = 10;
  private static final int REPORT_EVERY = 4_096;

  private interface RecordAction {
    void accept(CsvLine line) throws IOException;
  }

  private final CsvLoader options;
  private final FamilyDefinition family;
  private final RemoteTable table;
  private final Path file;
  private final CsvSource source;
  private final Shape shape;
  private final CellMaker maker;
  private final Timestamps clock = new Timestamps(InstantSource.system());
  private final Rejects rejects = new Rejects();
  private final List<String> problems = new ArrayList<>();
  private BitSet overwritten = new BitSet();
  private long records;
  private long cells;
  private long skipped;
  private long written;
  private long expired;

  LoadRun(CsvLoader options, RemoteTable table, Path file) throws IOException {
    this.table = table;
    family = table.cells();
    if (family.isCounter() && (options.ttl != 0 || options.timestamp != null)) {
      throw new CsvException(family.name() + " holds counters, which take no TTL or timestamp");
    }
    Path badRecords = options.badRecords;
    if (badRecords != null && Files.exists(badRecords) && Files.isSameFile(badRecords, file)) {
      throw new CsvException("--skip-bad would overwrite the file to load; name another");
    }
    this.options = options;
    this.file = file;
    source = CsvSource.of(file, options.format);
    maker =
        table.isCql()
            ? TableCells.of(table, source, options.mapping)
            : FamilyCells.of(table, source, options.mapping);
    shape = maker.shape;
    if (maker.restoresTimes() && (options.ttl != 0 || options.timestamp != null)) {
      throw new CsvException("The file has its own times, so it takes no --ttl or --timestamp");
    }
  }

  CsvLoader.Result run() throws IOException {
    if (options.timestamp == null) {
      forEachRecord(this::check);
    } else {
      checkAndFindRepeats();
    }
    if (options.badRecords != null) {
      rejects.save(source, options.badRecords);
    }
    try (BatchSender sender = new BatchSender(options.settings, table, options.threads)) {
      writeAll(sender);
    }
    return new CsvLoader.Result(records, cells - expired, skipped, List.copyOf(problems));
  }

  private void checkAndFindRepeats() throws IOException {
    try (Repeats repeats = new Repeats(family)) {
      forEachRecord(
          line -> {
            for (LiveCell cell : check(line)) {
              repeats.add(cell.address());
            }
          });
      overwritten = repeats.overwritten();
    }
  }

  private List<LiveCell> check(CsvLine line) throws CsvException {
    try {
      List<LiveCell> made = maker.cells(line, 0, Expiry.NEVER);
      cells += made.size();
      if (++records % REPORT_EVERY == 0) {
        options.progress.report("Checking", records, Progress.UNKNOWN);
      }
      return made;
    } catch (BadRecord bad) {
      if (options.badRecords == null) {
        throw new CsvException(bad.getMessage() + " (nothing was written)");
      }
      rejects.add(line);
      if (++skipped <= PROBLEMS_SHOWN) {
        problems.add(Messages.printable(String.valueOf(bad.getMessage())));
      }
      return List.of();
    }
  }

  private void writeAll(BatchSender sender) throws IOException {
    try {
      forEachRecord(line -> write(line, sender));
      sender.finish();
    } catch (HeirloomException e) {
      String advice =
          family.isCounter()
              ? "Loading again would add to those counters twice"
              : "It is safe to load the file again";
      throw new CsvException(
          "%s. At least %,d of %,d cells were written. %s"
              .formatted(e.getMessage(), sender.acknowledged(), cells, advice),
          e);
    }
    if (written != cells) {
      throw new CsvException(file + " changed while it was being loaded");
    }
    options.progress.report("Loading", cells, cells);
  }

  /** Each record's timestamp is later than the last one's, so batches may arrive in any order. */
  private void write(CsvLine line, BatchSender sender) throws CsvException {
    if (rejects.contains(line)) {
      return;
    }
    long timestamp = options.timestamp == null ? clock.next() : options.timestamp;
    List<LiveCell> wanted = new ArrayList<>();
    try {
      for (LiveCell cell : maker.cells(line, timestamp, Expiry.afterWrite(options.ttl))) {
        if (cell.expiry().hasPassed()) {
          expired++;
        } else if (written >= overwritten.length() || !overwritten.get((int) written)) {
          wanted.add(cell);
        }
        if (++written % REPORT_EVERY == 0) {
          options.progress.report("Loading", written, cells);
        }
      }
    } catch (BadRecord bad) {
      throw new CsvException(file + " changed while it was being loaded. " + bad.getMessage());
    }
    sender.add(wanted);
  }

  private void forEachRecord(RecordAction action) throws IOException {
    try (BufferedReader text = source.text()) {
      RecordReader lines =
          new RecordReader(text, options.format, shape.separator(), shape.skipped());
      CsvLine header = shape.hasHeader() ? lines.next() : null;
      if (header != null) {
        rejects.add(header);
      }
      for (CsvLine line = lines.next(); line != null; line = lines.next()) {
        action.accept(line);
      }
    }
  }
}
