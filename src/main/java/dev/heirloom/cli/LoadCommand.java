package dev.heirloom.cli;

import dev.heirloom.csv.CsvLoader;
import dev.heirloom.csv.CsvMapping;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heirloom load}. */
@Command(
    name = "load",
    sortOptions = false,
    abbreviateSynopsis = true,
    description = {
      "Load a CSV file into a column family or a CQL table.",
      "A FIELD is a name in the header or a position from 1. Without any, FILE is read as export"
          + " writes it, and a table's columns match by heading. A bad file is refused before anything is written."
    },
    footer = {
      "%nExamples:",
      "  heirloom load data/cities.csv -k Tutorial --column-family CountryStateCity \\",
      "    --row-key ALL --name country,state,city --value timezone",
      "  heirloom load users.csv -k Shop --column-family Users --key id"
    })
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class LoadCommand extends Subcommand {
  @Parameters(paramLabel = "FILE", description = "The CSV file, or - for standard input.")
  Path file;

  @Mixin FamilyOptions target;

  @Option(names = "--row-key", paramLabel = "TEXT", description = "Put all cells in this row.")
  @Nullable String rowKey;

  @Option(names = "--key", split = ",", paramLabel = "FIELD", description = "The row key.")
  String[] key = {};

  @Option(
      names = {"--super", "--super-column"},
      split = ",",
      paramLabel = "FIELD",
      description = "The super column's name.")
  String[] superColumn = {};

  @Option(
      names = "--name",
      split = ",",
      paramLabel = "FIELD",
      description = "The column's name; several fields make a composite.")
  String[] name = {};

  @Option(
      names = "--value",
      split = ",",
      paramLabel = "FIELD",
      description = "The column's value, or the amount to add to a counter.")
  String[] value = {};

  @Option(
      names = "--columns",
      split = ",",
      paramLabel = "[NAME=]FIELD",
      description = "A column for each field (default without --name: all other fields).")
  String[] columns = {};

  @Option(
      names = "--ttl",
      paramLabel = "SECONDS",
      converter = Converters.Seconds.class,
      description = "Let the cells expire.")
  int ttl;

  @Option(
      names = "--timestamp",
      paramLabel = "MICROS",
      description = "The cells' timestamp (default: now).")
  @Nullable Long timestamp;

  @Option(
      names = "--skip-bad",
      paramLabel = "FILE",
      description = "Save bad records in this file, and load the rest.")
  @Nullable Path skipBad;

  @Option(
      names = "--threads",
      paramLabel = "N",
      description = "How many batches to write at once (default: ${DEFAULT-VALUE}).")
  int threads = 4;

  @Mixin LoadFormatOptions format;

  @Override
  void run() throws IOException {
    checkThreads(threads);
    CsvMapping mapping =
        new CsvMapping()
            .rowKey(rowKey)
            .key(key)
            .superColumn(superColumn)
            .name(name)
            .value(value)
            .columns(columns);
    CsvLoader loader =
        new CsvLoader(target.settings(), target.family, mapping)
            .format(format.format())
            .ttl(ttl)
            .timestamp(timestamp)
            .threads(threads)
            .skipBad(skipBad);
    Stopwatch stopwatch = new Stopwatch();
    CsvLoader.Result result;
    try (ProgressDisplay progress = new ProgressDisplay()) {
      loader.progress(progress);
      result = file.toString().equals("-") ? loader.load(System.in) : loader.load(file);
    }
    result.problems().forEach(err()::println);
    printf(
        "Loaded %s cells from %s records into %s %s%s%n",
        result.cells(),
        result.records(),
        target.family,
        stopwatch.pace(result.cells()),
        skipBad == null ? "" : "; saved " + result.skipped() + " bad records in " + skipBad);
  }
}
