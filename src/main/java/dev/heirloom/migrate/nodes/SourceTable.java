package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A table, with its files from all nodes.
 *
 * @param files those that could be opened, node by node
 * @param hasAllFiles whether that is all of them
 * @param nodesAreDistinct whether system tables show that no two folders are of one node
 * @param origin changes when the table is dropped and made again, or when its replicas move
 * @param history changes when the table is truncated or altered, and is null if nobody can tell
 * @param completeUntil a second before which every deletion had reached the files
 */
public record SourceTable(
    Table definition,
    List<SourceFile> files,
    boolean hasAllFiles,
    boolean nodesAreDistinct,
    String origin,
    @Nullable String history,
    long completeUntil) {

  /**
   * One node's file.
   *
   * @param node the same number for all files of a node
   * @param isReplicaOf whether a read would ask that node for a key
   */
  public record SourceFile(
      Sstable sstable, String fingerprint, int node, Predicate<Bytes> isReplicaOf) {}
}
