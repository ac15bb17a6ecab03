package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.nodes.NodeFolder.TableFolder;
import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.migrate.sstable.UnreadableFileException;
import dev.heirloom.model.Partitioner;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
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
    partitioner =
        PartitionerFinder.find(folders.stream().flatMap(NodeFolder::allFiles).toList(), findings);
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
      String evidence = "has files on %s, but none in the snapshot".formatted(node);
      // A snapshot with the system tables covers every table, so one without a folder was empty.
      if (!node.covers("system")) {
        throw new MoveException("it " + evidence);
      }
      findings.note("%s %s, so it is taken to have been empty then".formatted(name, evidence));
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
}
