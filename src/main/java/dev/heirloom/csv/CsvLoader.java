package dev.heirloom.csv;

import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Loads CSV into a column family or a CQL table, typing each field by its definition. The whole
 * file is checked before anything is written. Where a name repeats, the last line wins.
 *
 * <pre>{@code
 * CsvMapping cities = new CsvMapping().rowKey("ALL").name("country", "state", "city").value("timezone");
 * new CsvLoader(settings, "CountryStateCity", cities).load(Path.of("cities.csv"));
 * }</pre>
 */
public final class CsvLoader {
  /**
   * What a load did.
   *
   * @param records the good records
   * @param cells the cells that they made, less any of an export that have expired since
   * @param skipped the bad records
   * @param problems what is wrong with the first few of those
   */
  public record Result(long records, long cells, long skipped, List<String> problems) {}

  final ConnectionSettings settings;
  final CsvMapping mapping;
  CsvFormat format = new CsvFormat();
  int ttl;
  @Nullable Long timestamp;
  int threads = 4;
  @Nullable Path badRecords;
  Progress progress = Progress.NONE;

  private final String family;

  /** A loader for a family or table in the keyspace that {@code settings} name. */
  public CsvLoader(ConnectionSettings settings, String family, CsvMapping mapping) {
    this.settings = settings;
    this.family = family;
    this.mapping = mapping;
  }

  /** Says what the file cannot. */
  public CsvLoader format(CsvFormat format) {
    this.format = format;
    return this;
  }

  /** Lets the cells expire after this many seconds. 0 leaves it to the family. */
  public CsvLoader ttl(int seconds) {
    if (seconds < 0) {
      throw new IllegalArgumentException("A TTL cannot be negative: " + seconds);
    }
    ttl = seconds;
    return this;
  }

  /** Gives all cells this timestamp. If null, they get the time of the load in microseconds. */
  public CsvLoader timestamp(@Nullable Long timestamp) {
    this.timestamp = timestamp;
    return this;
  }

  /** Writes over this many connections, rather than four. */
  public CsvLoader threads(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("A load needs at least one thread, not " + threads);
    }
    this.threads = threads;
    return this;
  }

  /** Saves bad records in this file and loads the rest. If null, one bad record fails the load. */
  public CsvLoader skipBad(@Nullable Path file) {
    badRecords = file;
    return this;
  }

  /** Reports the records checked, and then the cells loaded. */
  public CsvLoader progress(Progress progress) {
    this.progress = progress;
    return this;
  }

  /**
   * Loads a file.
   *
   * @throws CsvException if the file is bad or does not suit the family, or if writing broke off
   */
  public Result load(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new CsvException(file + " is a directory");
    }
    if (!Files.isRegularFile(file)) {
      try (InputStream pipe = Files.newInputStream(file)) {
        return load(pipe);
      }
    }
    return new LoadRun(this, describeFamily(), file).run();
  }

  /** Loads a stream, by way of a temporary file, since it is read twice. It is left open. */
  public Result load(InputStream input) throws IOException {
    RemoteTable definition = describeFamily();
    Path copy = Files.createTempFile("heirloom-load", ".csv");
    copy.toFile().deleteOnExit();
    try {
      try (OutputStream out = Files.newOutputStream(copy)) {
        input.transferTo(out);
      }
      return new LoadRun(this, definition, copy).run();
    } finally {
      Files.delete(copy);
    }
  }

  private RemoteTable describeFamily() {
    try (HeirloomClient client = HeirloomClient.connect(settings)) {
      return RemoteTable.inKeyspaceOf(new CqlSession(client), family);
    }
  }
}
