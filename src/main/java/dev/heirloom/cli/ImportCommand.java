package dev.heirloom.cli;

import dev.heirloom.migrate.importing.Import;
import dev.heirloom.migrate.importing.TableCounts;
import dev.heirloom.migrate.nodes.Findings;
import dev.heirloom.migrate.nodes.SourceCluster;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.syntax.Texts;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code heirloom import}. */
@Command(
    name = "import",
    sortOptions = false,
    description = {
      "Read the data folders of Cassandra 1.0 to 3.11 into an embedded store.",
      "Timestamps, expiry, deletions and counters are kept. Run it again to add the files that are"
          + " new, or to go on after an interruption. Commit logs are not read."
    },
    footer = "%nExample:%n  heirloom import node1/data node2/data node3/data --data heirloom-data")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class ImportCommand extends Subcommand implements Findings {
  private static final int LONGEST_MESSAGE = 2_000;
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  @Parameters(
      arity = "1..*",
      paramLabel = "NODE_DIR",
      description =
          "Each node's data directory. Join several of one node with '${sys:path.separator}'.")
  List<String> nodes;

  @Option(
      names = "--data",
      required = true,
      paramLabel = "DIR",
      description = "Heirloom's data directory, made if it is missing. No server may be using it.")
  Path directory;

  @Option(
      names = {"-k", "--keyspace"},
      paramLabel = "NAME",
      description = "Only this keyspace. It can be repeated.")
  Set<String> keyspaces = new HashSet<>();

  @Option(
      names = "--snapshot",
      paramLabel = "TAG",
      description = "Read this snapshot, and not the live files.")
  @Nullable String snapshot;

  @Option(
      names = "--schema",
      paramLabel = "FILE",
      description = "A .cli or .cql script that defines what the files do not.")
  @Nullable Path script;

  private final ProgressDisplay progress = new ProgressDisplay();
  private int problems;
  private long cells;
  private long files;

  @Override
  void run() throws IOException {
    Stopwatch stopwatch = new Stopwatch();
    try (progress) {
      importAll();
    }
    print("Read %s cells from %s files %s".formatted(cells, files, stopwatch.pace(cells)));
    print(
        "Commit logs were not read: only a snapshot or a drained node has all writes in its files.");
    if (problems > 0) {
      throw new CommandFailure(
          "the import is incomplete: see the %s above"
              .formatted(problems == 1 ? "problem" : problems + " problems"));
    }
  }

  private void importAll() throws IOException {
    Schema scripted = script == null ? Schema.EMPTY : ScriptedSchema.read(script);
    List<List<Path>> directories =
        nodes.stream()
            .map(node -> Stream.of(node.split(File.pathSeparator)).map(Path::of).toList())
            .toList();
    Import.run(
        new SourceCluster.Request(directories, keyspaces, snapshot, scripted),
        directory,
        new Timestamps(InstantSource.system()),
        this,
        progress,
        this::report);
  }

  private void report(TableCounts counts) {
    cells += counts.cells();
    files += counts.files();
    print(counts.toString());
  }

  @Override
  public synchronized void problem(String message) {
    problems++;
    progress.close();
    err().println(printable(message));
  }

  @Override
  public void note(String message) {
    print(printable(message));
  }

  private synchronized void print(String line) {
    progress.close();
    out().println(line);
  }

  /** Messages quote the files, and a damaged one can hold anything. */
  private static String printable(String message) {
    return Texts.escape(Texts.shorten(message, LONGEST_MESSAGE), CONTROL, "\\x%02x"::formatted);
  }
}
