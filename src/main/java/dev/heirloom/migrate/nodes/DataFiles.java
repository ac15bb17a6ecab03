package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.sstable.Sstable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Lists the Data.db files of one folder that a node would open, without those of indexes. */
enum DataFiles {
  /** The folder of a keyspace in 1.0, where a file's name starts with its family's. */
  OF_KEYSPACE("\\w+-tmp-h[a-z]?-\\d+-Data.db"),

  /**
   * The folder of a table. Up to 2.1 a file's name starts with those of the keyspace and the table,
   * which may itself be called "tmp".
   */
  OF_TABLE("\\w+-\\w+-tmp(link)?-[a-z]+-\\d+-Data.db|tmp(link)?-[a-z]+-\\d+-big-Data.db");

  /** The name of an index has a dot. */
  private static final Pattern OF_INDEX = Pattern.compile(".*\\..*-Data.db");

  /** A line of the log in which 3.x lists the files that a compaction adds and removes. */
  private static final Pattern LOGGED_FILE =
      Pattern.compile("(ADD|REMOVE):\\[(?:[^,]*[/\\\\])?([^,]*?)-?,.*");

  /** Matches the names of files that are still being written. */
  private final String unfinished;

  DataFiles(String unfinished) {
    this.unfinished = unfinished;
  }

  /** If only a file's statistics are there, it is listed all the same, so that it gets reported. */
  List<Path> in(Path directory) throws IOException {
    Set<String> names = new TreeSet<>();
    Set<String> obsolete = new HashSet<>();
    try (Stream<Path> files = Files.list(directory)) {
      for (Path file : files.filter(each -> !Files.isDirectory(each)).toList()) {
        String name = file.getFileName().toString();
        if (name.endsWith("-" + Sstable.DATA) || name.endsWith("-" + Sstable.STATISTICS)) {
          names.add(name.replace(Sstable.STATISTICS, Sstable.DATA));
        } else if (name.endsWith("-Compacted")) {
          obsolete.add(name.replaceFirst("Compacted$", Sstable.DATA));
        } else if (name.contains("_txn_") && name.endsWith(".log")) {
          obsolete.addAll(obsoleteByLog(file));
        }
      }
    }
    names.removeAll(obsolete);
    names.removeIf(name -> name.matches(unfinished) || OF_INDEX.matcher(name).matches());
    return names.stream().map(directory::resolve).toList();
  }

  /** A compaction's inputs if it finished, and otherwise its outputs. */
  private static List<String> obsoleteByLog(Path log) throws IOException {
    List<String> lines = Files.readAllLines(log, StandardCharsets.ISO_8859_1);
    String losers = lines.stream().anyMatch(line -> line.startsWith("COMMIT:")) ? "REMOVE" : "ADD";
    return lines.stream()
        .map(LOGGED_FILE::matcher)
        .filter(line -> line.matches() && line.group(1).equals(losers))
        .map(line -> line.group(2) + "-" + Sstable.DATA)
        .toList();
  }
}
