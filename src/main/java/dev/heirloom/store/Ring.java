package dev.heirloom.store;

import dev.heirloom.model.KeyRange;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Table;
import dev.heirloom.model.Token;
import java.util.List;

/** How a store spreads rows over tokens. */
public interface Ring {
  Partitioner partitioner();

  /** The datacenter that clients are told they are in. */
  String datacenter();

  /**
   * Cuts the rows after token {@code start} up to token {@code end} into consecutive splits of
   * about {@code rowsPerSplit} rows. The range may wrap, as in {@link KeyRange#between}. There is
   * at least one split, and the last ends at {@code end}.
   */
  List<Split> split(Table table, Token start, Token end, int rowsPerSplit);

  /** The tokens after {@code start} up to {@code end}, and an estimate of their rows. */
  record Split(Token start, Token end, long rows) {}
}
