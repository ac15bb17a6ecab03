package dev.heirloom.migrate.nodes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.heirloom.migrate.MoveException;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One node's data directories: which files belong to which table, live or in a snapshot. */
final class NodeFolder {
  private static final String SNAPSHOTS = "snapshots";
  private static final Pattern NAME_AND_ID = Pattern.compile("(.*)-(\\p{XDigit}{32})");

  /**
   * A table's files in one directory.
   *
   * @param id that of the table, which folders have had in their names since 2.1
   * @param snapshot null if the folder has none with the tag that was asked for
   */
  record TableFolder(
      Path path, @Nullable UUID id, List<Path> live, @Nullable List<Path> snapshot) {}

  private final String name;
  private final @Nullable String tag;
  private final Map<TableName, List<TableFolder>> tables = new TreeMap<>();

  /**
   * Lists the files.
   *
   * @param directories the node's data_file_directories
   * @param tag that of the snapshot to read, or null for the live files
   */
  NodeFolder(List<Path> directories, @Nullable String tag) throws IOException {
    this.name = directories.stream().map(Path::toString).collect(joining(File.pathSeparator));
    this.tag = tag;
    for (Path directory : directories) {
      refuseInnerFolder(directory);
      for (Path keyspace : possibleKeyspaces(withinHome(directory))) {
        addKeyspace(keyspace);
      }
    }
    if (tables.values().stream()
        .flatMap(List::stream)
        .allMatch(folder -> folder.live.isEmpty() && folder.snapshot == null)) {
      throw new MoveException(
          name
              + " holds no live SSTables. Give the folder that has a folder for each keyspace,"
              + " and --snapshot if it has only snapshots.");
    }
  }

  Set<TableName> tableNames() {
    return tables.keySet();
  }

  List<TableFolder> foldersOf(TableName table) {
    return tables.getOrDefault(table, List.of());
  }

  /** The Data.db files to read: the snapshot's if one was asked for, or else the live ones. */
  List<Path> filesIn(TableFolder folder) {
    return tag == null ? folder.live : requireNonNullElse(folder.snapshot, List.of());
  }

  Stream<Path> allFiles() {
    return tables.values().stream()
        .flatMap(List::stream)
        .flatMap(folder -> filesIn(folder).stream());
  }

  /** Whether the keyspace's files are of the moment that was asked for. */
  boolean covers(String keyspace) {
    return tag == null
        || tables.entrySet().stream()
            .filter(table -> table.getKey().keyspace().equals(keyspace))
            .flatMap(table -> table.getValue().stream())
            .anyMatch(folder -> folder.snapshot != null);
  }

  /** A snapshot of some keyspaces has no system tables, so the live ones stand in. */
  List<Path> systemFiles(String keyspace, String table) {
    boolean covered = covers(keyspace);
    return foldersOf(new TableName(keyspace, table)).stream()
        .flatMap(folder -> (covered ? filesIn(folder) : folder.live).stream())
        .toList();
  }

  @Override
  public String toString() {
    return name;
  }

  /** The snapshots of a table, or the tables of a keyspace, could pass for keyspaces. */
  private static void refuseInnerFolder(Path directory) throws IOException {
    boolean isInner = !DataFiles.OF_TABLE.in(directory).isEmpty();
    for (Path child : possibleKeyspaces(directory)) {
      String ofThatTable =
          directory.toAbsolutePath().normalize().getFileName() + "-" + child.getFileName() + "-";
      isInner |=
          DataFiles.OF_TABLE.in(child).stream()
              .anyMatch(file -> file.getFileName().toString().startsWith(ofThatTable));
    }
    if (isInner) {
      throw new MoveException(
          directory
              + " is the folder of a keyspace or table. Give the one that has a folder for each"
              + " keyspace.");
    }
  }

  /** People also give the folder that holds data, commitlog and saved_caches. */
  private static Path withinHome(Path directory) {
    boolean isHome =
        Files.isDirectory(directory.resolve("data/system"))
            && !Files.exists(directory.resolve("system"));
    return isHome ? directory.resolve("data") : directory;
  }

  /** This leaves out the likes of lost+found. */
  private static List<Path> possibleKeyspaces(Path directory) throws IOException {
    return subfolders(directory).stream()
        .filter(child -> child.getFileName().toString().matches("\\w+"))
        .toList();
  }

  private void addKeyspace(Path directory) throws IOException {
    String keyspace = directory.getFileName().toString();
    for (Path table : subfolders(directory)) {
      String folderName = table.getFileName().toString();
      Matcher parts = NAME_AND_ID.matcher(folderName);
      if (parts.matches()) {
        UUID id =
            new UUID(
                HexFormat.fromHexDigitsToLong(parts.group(2), 0, 16),
                HexFormat.fromHexDigitsToLong(parts.group(2), 16, 32));
        add(new TableName(keyspace, parts.group(1)), table, id);
      } else if (!folderName.equals("backups") || holdsATable(table, keyspace)) {
        add(new TableName(keyspace, folderName), table, null);
      }
    }
    addFamiliesOf10(keyspace, directory);
  }

  /** In 1.0 a keyspace has a folder "backups", and later that can be a table's name. */
  private static boolean holdsATable(Path backups, String keyspace) throws IOException {
    return DataFiles.OF_TABLE.in(backups).stream()
        .anyMatch(file -> file.getFileName().toString().startsWith(keyspace + "-backups-"));
  }

  /** 1.0 keeps all of a keyspace's files in one folder. Their names start with the family's. */
  private void addFamiliesOf10(String keyspace, Path directory) throws IOException {
    Map<String, List<Path>> live = byFamily(DataFiles.OF_KEYSPACE.in(directory));
    List<Path> snapshotFiles = snapshotIn(directory, DataFiles.OF_KEYSPACE);
    Map<String, List<Path>> snapshot = byFamily(requireNonNullElse(snapshotFiles, List.of()));
    Set<String> families = new HashSet<>(live.keySet());
    families.addAll(snapshot.keySet());
    for (String family : families) {
      add(
          new TableName(keyspace, family),
          new TableFolder(
              directory,
              null,
              live.getOrDefault(family, List.of()),
              snapshotFiles == null ? null : snapshot.getOrDefault(family, List.of())));
    }
  }

  private static Map<String, List<Path>> byFamily(List<Path> files) {
    return files.stream()
        .collect(Collectors.groupingBy(file -> file.getFileName().toString().split("-", 2)[0]));
  }

  private void add(TableName table, Path directory, @Nullable UUID id) throws IOException {
    add(
        table,
        new TableFolder(
            directory,
            id,
            DataFiles.OF_TABLE.in(directory),
            snapshotIn(directory, DataFiles.OF_TABLE)));
  }

  private void add(TableName table, TableFolder folder) {
    tables.computeIfAbsent(table, missing -> new ArrayList<>()).add(folder);
  }

  private @Nullable List<Path> snapshotIn(Path directory, DataFiles files) throws IOException {
    Path snapshot = tag == null ? null : directory.resolve(SNAPSHOTS).resolve(tag);
    return snapshot != null && Files.isDirectory(snapshot) ? files.in(snapshot) : null;
  }

  private static List<Path> subfolders(Path directory) throws IOException {
    try (Stream<Path> children = Files.list(directory)) {
      return children.filter(Files::isDirectory).sorted().toList();
    }
  }
}
