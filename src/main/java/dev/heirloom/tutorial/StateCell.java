package dev.heirloom.tutorial;

import dev.heirloom.client.ColumnRange;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Row;
import dev.heirloom.client.Slice;
import java.util.List;

/** A name may have fewer parts than the comparator. It sorts ahead of all that extend it. */
final class StateCell {
  private StateCell() {}

  static Slice describeWyoming(HeirloomClient client) {
    Row cities = client.family("CountryStateCity").row("ALL");
    cities.put(List.of("US", "WY"), "Wyoming");
    return cities.slice(ColumnRange.prefix("US", "WY"));
  }
}
