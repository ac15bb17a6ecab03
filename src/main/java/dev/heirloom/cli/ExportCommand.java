package dev.heirloom.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.Progress;
import dev.heirloom.client.UnknownExpiry;
import dev.heirloom.csv.CsvExporter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heirloom export}. */
@Command(
    name = "export",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = "Write a column family or a CQL table as CSV that load reads back exactly.",
    footer =
        "%nExample:%n  heirloom export cities.csv -k Tutorial --column-family CountryStateCity")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ExportCommand extends Subcommand {
  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "The file to write (default: -, standard output).")
  Path file = Path.of("-");

  @Mixin FamilyOptions source;

  @Option(names = "--row-key", paramLabel = "TEXT", description = "Export only this row.")
  @Nullable String rowKey;

  @Option(names = "--times", description = "Add timestamps and expiry, which load restores.")
  boolean times;

  @Option(
      names = "--unknown-expiry",
      paramLabel = "CHOICE",
      description =
          "With --times, for a cell whose expiry nothing tells: stop (default), restart its TTL, or skip it.")
  UnknownExpiry unknownExpiry = UnknownExpiry.STOP;

  private long expiring;

  @Override
  void run() throws IOException {
    ConnectionSettings settings = source.settings();
    Stopwatch stopwatch = new Stopwatch();
    long cells = file.toString().equals("-") ? toStandardOutput(settings) : toFile(settings);
    err().printf("Exported %s cells from %s %s%n", cells, source.family, stopwatch.pace(cells));
    if (expiring > 0 && !times) {
      err()
          .printf(
              "%s of them expire, which the file does not say. Give --times to keep that.%n",
              expiring);
    }
  }

  /** {@code System.out} would use the locale's encoding, and hide a full disk or a closed pipe. */
  private long toStandardOutput(ConnectionSettings settings) throws IOException {
    Writer out = new OutputStreamWriter(new FileOutputStream(FileDescriptor.out), UTF_8);
    return export(settings, out, Progress.NONE);
  }

  /** A failed export must neither pass for a whole one nor destroy an earlier one. */
  private long toFile(ConnectionSettings settings) throws IOException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new CommandFailure(file + " is not a regular file; give - to write to standard output");
    }
    Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent()).toRealPath();
    Path partial = Files.createTempFile(directory, file.getFileName() + ".", ".partial");
    partial.toFile().deleteOnExit();
    long cells;
    try (Writer out = Files.newBufferedWriter(partial);
        ProgressDisplay progress = new ProgressDisplay()) {
      cells = export(settings, out, progress);
    }
    Files.move(partial, file, REPLACE_EXISTING);
    return cells;
  }

  private long export(ConnectionSettings settings, Writer out, Progress progress)
      throws IOException {
    CsvExporter exporter = new CsvExporter(settings, source.family, out, progress);
    if (times) {
      exporter.withTimes(unknownExpiry);
    }
    long cells = rowKey == null ? exporter.exportAll() : exporter.exportRow(rowKey);
    expiring = exporter.expiring();
    return cells;
  }
}
