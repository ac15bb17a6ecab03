package dev.heirloom.rocks;

import dev.heirloom.model.Index;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.stream.Stream;

/**
 * A table's definition and the spaces that hold its data.
 *
 * @param copies what its keyspace asks for, though this store keeps one
 */
record TableSpace(Table definition, int space, List<StoredIndex> indexes, long copies) {
  StoredIndex index(Index index) {
    return indexes.stream()
        .filter(stored -> stored.definition().equals(index))
        .findAny()
        .orElseThrow(() -> RequestException.invalid("Index " + index.name() + " was dropped"));
  }

  boolean isIndexed(Bytes cellName) {
    for (StoredIndex index : indexes) {
      if (index.includes(cellName)) {
        return true;
      }
    }
    return false;
  }

  Stream<Integer> spaces() {
    return Stream.concat(Stream.of(space), indexes.stream().map(StoredIndex::space));
  }
}
