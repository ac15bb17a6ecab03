package dev.heirloom.migrate.nodes;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.migrate.sstable.UnreadableFileException;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Token;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Tells which partitioner wrote a cluster's files. */
final class PartitionerFinder {
  /** Those of Cassandra 1.0. The last two put keys of ASCII in the same order. */
  private static final List<Partitioner> OLDEST =
      List.of(Partitioner.RANDOM, Partitioner.BYTE_ORDERED, Partitioner.ORDER_PRESERVING);

  private static final int KEYS_PER_FILE = 100;

  private PartitionerFinder() {}

  /** The first file that names one decides. Files that cannot be read are reported later. */
  static Partitioner find(List<Path> files, Findings findings) {
    List<Sstable> nameless = new ArrayList<>();
    Map<Path, IOException> failures = new LinkedHashMap<>();
    for (Path file : files) {
      try {
        Sstable sstable = Sstable.open(file);
        String name = sstable.statistics().partitioner();
        if (name != null) {
          return Partitioner.withClassName(name)
              .orElseThrow(
                  () -> new UnreadableFileException("Heirloom lacks its partitioner, " + name));
        }
        nameless.add(sstable);
      } catch (IOException e) {
        failures.put(file, e);
      }
    }
    if (nameless.isEmpty()) {
      failures.entrySet().stream()
          .limit(1)
          .forEach(first -> findings.unreadable(first.getKey(), first.getValue()));
      throw new MoveException("none of the %d files can be read".formatted(files.size()));
    }
    Partitioner found = byOrderOfRows(nameless);
    findings.note(
        "No file names the partitioner. Their rows are in the order of " + found.className());
    return found;
  }

  /** Formats before HC name no partitioner. */
  private static Partitioner byOrderOfRows(List<Sstable> files) {
    List<Partitioner> possible = new ArrayList<>(OLDEST);
    for (Sstable file : files) {
      List<Bytes> keys = firstKeys(file);
      possible.removeIf(partitioner -> !isInOrder(keys, partitioner));
      if (possible.isEmpty()) {
        throw new MoveException(
            "the rows of " + file + " are not in the order of a partitioner that Heirloom has");
      }
    }
    return possible.get(0);
  }

  private static List<Bytes> firstKeys(Sstable file) {
    try {
      return file.firstKeys(KEYS_PER_FILE);
    } catch (IOException reportedWhenItIsRead) {
      return List.of();
    }
  }

  private static boolean isInOrder(List<Bytes> keys, Partitioner partitioner) {
    List<Token> tokens = keys.stream().map(partitioner::tokenOf).toList();
    return tokens.equals(tokens.stream().sorted().toList());
  }
}
