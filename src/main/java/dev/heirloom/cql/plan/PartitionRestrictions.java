package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;

/** The restrictions on the partition key's columns, in their order. */
public record PartitionRestrictions(CqlTable table, List<Restriction> all) {
  /** The columns that have no = or IN. With none, the partitions are known by their keys. */
  public List<Column> unlisted() {
    List<Column> unlisted = new ArrayList<>(table.partitionKey());
    all.stream().filter(Restriction::isListing).map(Restriction::column).forEach(unlisted::remove);
    return unlisted;
  }

  public boolean hasIn() {
    return all.stream().anyMatch(restriction -> restriction.operator() == Operator.IN);
  }

  /** The keys, in the order of their values, when no column is {@link #unlisted}. */
  public List<Bytes> keys(Scope scope) {
    List<Bytes> keys = Combinations.of(all, scope).stream().map(table::key).toList();
    for (Bytes key : keys) {
      if (key.isEmpty()) {
        throw invalid("Key may not be empty");
      }
      if (key.length() > Cell.LONGEST_NAME) {
        throw invalid(
            "Key length of %d is longer than maximum of %d"
                .formatted(key.length(), Cell.LONGEST_NAME));
      }
    }
    return keys;
  }
}
