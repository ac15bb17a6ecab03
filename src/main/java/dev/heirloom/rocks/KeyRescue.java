package dev.heirloom.rocks;

import dev.heirloom.model.RequestException;
import dev.heirloom.rocks.DatabaseOptions.Opening;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileReader;

/**
 * The first half of a {@link Salvage}: copies every key that can be read from a damaged database
 * into a new one. Where a block of a table file is bad, its keys are read from the other files,
 * which may hold older values or none.
 */
final class KeyRescue {
  private static final Span ALL = new Span(Bytes.ofInt(0), Bytes.ofInt(-1));
  private static final int BATCH_BYTES = 4 << 20;
  private static final int SPARE_BYTES = 64;

  private final Path source;
  private final Database target;
  private final List<Span> unreadable = new ArrayList<>();
  private final List<String> doubts = new ArrayList<>();

  /** The least key that the scan under way has not yet copied. */
  private Bytes next = ALL.from();

  KeyRescue(Path source, Database target) {
    this.source = source;
    this.target = target;
  }

  /** The spans in which some key may be missing or out of date. */
  List<Span> unreadable() {
    return unreadable;
  }

  /** Losses that cannot be narrowed down to keys. */
  List<String> doubts() {
    return doubts;
  }

  /**
   * Copies the keys.
   *
   * @param listIsSound whether the MANIFEST is known to fit the log
   */
  void run(boolean usesRocksLog, boolean listIsSound) throws IOException {
    Manifest manifest = bestList(listIsSound);
    List<RecordFile> logs = List.of();
    if (usesRocksLog) {
      RocksLog log = new RocksLog(source, manifest);
      log.damage().forEach(damage -> doubts.add("Later writes are lost: " + damage.getMessage()));
      logs = log.files();
    }
    for (Path table : List.copyOf(manifest.tables())) {
      if (!opens(table)) {
        unreadable.add(manifest.keysOf(table));
        manifest = manifest.without(table);
      }
    }
    copy(new DatabaseFiles(source, manifest, logs), ALL);
  }

  /** The newest MANIFEST, unless tables that it lacks suggest that it has lost its end. */
  private Manifest bestList(boolean listIsSound) throws IOException {
    Manifest newest = Manifest.newestIn(source);
    if (newest != null && (listIsSound || newest.unlistedTables().isEmpty())) {
      return newest;
    }
    doubts.add(
        "The list of table files was made anew from the files that are there. Had one of them been"
            + " lost too, or been left over from a crash, that would not show.");
    return Manifest.ofAllTablesIn(source);
  }

  private void copy(DatabaseFiles files, Span span) throws IOException {
    try (Shadow shadow = new Shadow(files)) {
      Database database = shadow.open(Opening.RESCUE);
      Bytes from = span.from();
      while (from.compareTo(span.to()) < 0) {
        try {
          copyUntilDamage(database, new Span(from, span.to()));
          return;
        } catch (RequestException failure) {
          Path table = tableNamedIn(shadow.withRealPaths(failure.getMessage()), files.manifest());
          if (table == null) {
            throw failure;
          }
          Span bad = new Span(next, endOfDamage(database, new Span(next, span.to()), failure));
          unreadable.add(overlap(bad, files.manifest().keysOf(table)));
          copy(new DatabaseFiles(source, files.manifest().without(table), files.logs()), bad);
          from = bad.to();
        }
      }
    }
  }

  private void copyUntilDamage(Database database, Span span) {
    next = span.from();
    try (KeyScanner scanner = database.scan(span)) {
      scanner.seek(next);
      while (scanner.isValid()) {
        try (KeyBatch batch = new KeyBatch()) {
          try {
            for (long bytes = 0; bytes < BATCH_BYTES && scanner.isValid(); scanner.next()) {
              batch.put(scanner.key(), scanner.value());
              bytes += scanner.key().length() + scanner.value().length();
              next = with(scanner.key(), 0);
            }
          } finally {
            target.write(batch);
          }
        }
      }
    }
  }

  /**
   * The least key at which a seek no longer runs into the same bad block. RocksDB does not say
   * which keys a block holds, so the last one that fails is found a byte at a time.
   */
  private static Bytes endOfDamage(Database database, Span span, RequestException failure) {
    Predicate<Bytes> fails =
        key ->
            key.compareTo(span.from()) <= 0
                || (key.compareTo(span.to()) < 0
                    && String.valueOf(failure.getMessage()).equals(failureAt(key, database, span)));
    Bytes last = Bytes.EMPTY;
    while (fails.test(with(last, 0))) {
      int highest = 0;
      for (int bit = 0x80; bit > 0; bit >>= 1) {
        highest |= fails.test(with(last, highest | bit)) ? bit : 0;
      }
      last = with(last, highest);
      // All keys that begin alike may fail, and there is no last among those.
      if (highest == 0xff && last.length() > span.from().length() + SPARE_BYTES) {
        return Collections.min(List.of(Span.under(last).to(), span.to()));
      }
    }
    return with(last, 0);
  }

  private static @Nullable String failureAt(Bytes key, Database database, Span span) {
    try (KeyScanner scanner = database.scan(span)) {
      scanner.seek(key);
      return null;
    } catch (RequestException e) {
      return e.getMessage();
    }
  }

  private static @Nullable Path tableNamedIn(String message, Manifest manifest) {
    return manifest.tables().stream()
        .filter(table -> message.contains(table.toString()))
        .findAny()
        .orElse(null);
  }

  private static boolean opens(Path table) {
    try (Options options = new Options();
        SstFileReader reader = new SstFileReader(options)) {
      reader.open(table.toString());
      return true;
    } catch (RocksDBException e) {
      return false;
    }
  }

  private static Span overlap(Span one, Span other) {
    return new Span(
        Collections.max(List.of(one.from(), other.from())),
        Collections.min(List.of(one.to(), other.to())));
  }

  private static Bytes with(Bytes prefix, int lastByte) {
    return new ByteSink(prefix.length() + 1).put(prefix).putByte(lastByte).view();
  }
}
