package dev.heirloom.migrate.nodes;

import static java.util.Objects.requireNonNull;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.nodes.NodeFolder.TableFolder;
import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.migrate.sstable.UnreadableFileException;
import dev.heirloom.model.Partitioner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The data files of all the nodes that were given. */
final class ClusterFiles {
  private final List<NodeFolder> folders = new ArrayList<>();
  private final boolean isSnapshot;
  private final Findings findings;
  private final Partitioner partitioner;

  ClusterFiles(List<List<Path>> nodes, @Nullable String snapshot, Findings findings)
      throws IOException {
    this.isSnapshot = snapshot != null;
    this.findings = findings;
    for (List<Path> directories : nodes) {
      NodeFolder folder = new NodeFolder(directories, snapshot);
      if (folder.tableNames().stream().noneMatch(table -> folder.covers(table.keyspace()))) {
        throw new MoveException("%s has no snapshot %s".formatted(folder, snapshot));
      }
      folders.add(folder);
    }
    partitioner = findPartitioner();
  }

  List<NodeFolder> folders() {
    return folders;
  }

  Partitioner partitioner() {
    return partitioner;
  }

  /** Opens a file, which must be of the cluster's partitioner. */
  Sstable open(Path file) throws IOException {
    Sstable sstable = Sstable.open(file);
    String name = sstable.statistics().partitioner();
    if (name != null && !name.equals(partitioner.className())) {
      throw new UnreadableFileException(
          "its partitioner is %s, and that of the others %s"
              .formatted(name, partitioner.className()));
    }
    return sstable;
  }

  /** One node's files of a table. It throws {@link MoveException} if the snapshot left them out. */
  List<Path> filesOf(NodeFolder node, TableName name, @Nullable UUID id) {
    List<TableFolder> own = new ArrayList<>();
    for (TableFolder folder : node.foldersOf(name)) {
      if (folder.id() == null || folder.id().equals(id)) {
        own.add(folder);
      } else if (!node.filesIn(folder).isEmpty()) {
        findings.note("Skipped " + folder.path() + ", which a dropped table of that name left");
      }
    }
    if (isSnapshot
        && own.stream().allMatch(folder -> folder.snapshot() == null)
        && own.stream().anyMatch(folder -> !folder.live().isEmpty())) {
      throw new MoveException("it has files on %s, but none in the snapshot".formatted(node));
    }
    return own.stream().flatMap(folder -> node.filesIn(folder).stream()).toList();
  }

  /** Without the stored schema, nothing tells a table's folder from that of a dropped one. */
  @Nullable UUID onlyIdInFolders(TableName name) {
    List<UUID> ids =
        folders.stream()
            .flatMap(
                node -> node.foldersOf(name).stream().filter(each -> !node.filesIn(each).isEmpty()))
            .map(TableFolder::id)
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    if (ids.size() > 1) {
      throw new MoveException(
          "it has folders with the ids " + ids + ". Move away those of dropped tables.");
    }
    return ids.isEmpty() ? null : ids.get(0);
  }

  Stream<TableName> tablesWithFiles() {
    return folders.stream()
        .flatMap(
            node ->
                node.tableNames().stream()
                    .filter(
                        table ->
                            node.foldersOf(table).stream()
                                .anyMatch(folder -> !node.filesIn(folder).isEmpty())))
        .distinct();
  }

  /** The first file that names one decides. Releases before 1.0.4 name none. */
  private Partitioner findPartitioner() {
    List<Path> files = folders.stream().flatMap(NodeFolder::allFiles).toList();
    Map<Path, IOException> failures = new LinkedHashMap<>();
    for (Path file : files) {
      try {
        String name = Sstable.open(file).statistics().partitioner();
        if (name != null) {
          return Partitioner.withClassName(name)
              .orElseThrow(
                  () -> new UnreadableFileException("Heirloom lacks its partitioner, " + name));
        }
      } catch (IOException e) {
        failures.put(file, e);
      }
    }
    if (!failures.isEmpty() && failures.size() == files.size()) {
      findings.unreadable(files.get(0), requireNonNull(failures.get(files.get(0))));
      throw new MoveException("None of the %d files can be read.".formatted(files.size()));
    }
    findings.note("No file names the partitioner, so RandomPartitioner is assumed");
    return Partitioner.RANDOM;
  }
}
