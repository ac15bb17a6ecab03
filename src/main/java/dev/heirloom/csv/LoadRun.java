package dev.heirloom.csv;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.client.Progress;
import dev.heirloom.client.bulk.Messages;
import dev.heirloom.csv.CellMaker.BadRecord;
import dev.heirloom.csv.CellMaker.NewCell;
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
  private final Path file;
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

  LoadRun(CsvLoader options, FamilyDefinition family, Path file) throws IOException {
    if (family.isCounter() && (options.ttl != 0 || options.timestamp != null)) {
      throw new CsvException(family.name() + " holds counters, which take no TTL or timestamp");
    }
    Path badRecords = options.badRecords;
    if (badRecords != null && Files.exists(badRecords) && Files.isSameFile(badRecords, file)) {
      throw new CsvException("--skip-bad would overwrite the file to load; name another");
    }
    this.options = options;
    this.family = family;
    this.file = file;
    CsvMapping mapping = options.mapping.completedFor(family);
    shape = ShapeFinder.find(file, options.format, mapping.fields());
    maker = new CellMaker(family, mapping, options.format, shape);
  }

  CsvLoader.Result run() throws IOException {
    if (options.timestamp == null) {
      forEachRecord(this::check);
    } else {
      checkAndFindRepeats();
    }
    if (options.badRecords != null) {
      rejects.save(file, options.format.encoding, options.badRecords);
    }
    try (BatchSender sender = new BatchSender(options.settings, family, options.threads)) {
      writeAll(sender);
    }
    return new CsvLoader.Result(records, cells, skipped, List.copyOf(problems));
  }

  private void checkAndFindRepeats() throws IOException {
    try (Repeats repeats = new Repeats(family)) {
      forEachRecord(
          line -> {
            for (NewCell cell : check(line)) {
              repeats.add(cell.address());
            }
          });
      overwritten = repeats.overwritten();
    }
  }

  private List<NewCell> check(CsvLine line) throws CsvException {
    try {
      List<NewCell> made = maker.cells(line);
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
    try {
      for (NewCell cell : maker.cells(line)) {
        if (written >= overwritten.length() || !overwritten.get((int) written)) {
          sender.add(cell, timestamp, options.ttl);
        }
        if (++written % REPORT_EVERY == 0) {
          options.progress.report("Loading", written, cells);
        }
      }
    } catch (BadRecord bad) {
      throw new CsvException(file + " changed while it was being loaded. " + bad.getMessage());
    }
  }

  private void forEachRecord(RecordAction action) throws IOException {
    try (BufferedReader text = RecordReader.open(file, options.format.encoding)) {
      RecordReader lines = new RecordReader(text, shape.separator(), shape.skipped());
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
