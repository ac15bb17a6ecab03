package dev.heirloom.rocks;

import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Ring;
import java.util.ArrayList;
import java.util.List;

/** A ring of one node, whose splits come from counting rows. */
record LocalRing(SnapshotReader reads, RocksCatalog catalog, Partitioner partitioner)
    implements Ring {

  @Override
  public Partitioner partitioner() {
    return partitioner;
  }

  /** The name that Cassandra's SimpleSnitch gives. */
  @Override
  public String datacenter() {
    return "datacenter1";
  }

  @Override
  public List<Split> split(Table table, Token start, Token end, int rowsPerSplit) {
    List<Split> splits = new ArrayList<>();
    Token splitStart = start;
    Token previous = start;
    long rows = 0;
    for (KeyRange range : KeyRange.between(start, end)) {
      try (Cursor<StoredRow> walk = reads.list(catalog.stored(table), range)) {
        for (StoredRow row = walk.next(); row != null; row = walk.next()) {
          Token token = Keys.tokenOfRow(row.encoded());
          if (rows >= Math.max(1, rowsPerSplit) && !token.equals(previous)) {
            splits.add(new Split(splitStart, previous, rows));
            splitStart = previous;
            rows = 0;
          }
          previous = token;
          rows++;
        }
      }
    }
    splits.add(new Split(splitStart, end, rows));
    return splits;
  }
}
