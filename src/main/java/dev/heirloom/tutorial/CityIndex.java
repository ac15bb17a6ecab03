package dev.heirloom.tutorial;

import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnRange;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Row;
import dev.heirloom.client.Slice;
import java.util.List;

/**
 * Two indexes in one row. In a DynamicCompositeType each part brings its own type, here by the
 * alias s for text or i for a number, so one index sorts as text and the other as numbers.
 */
final class CityIndex {
  static final String SCHEMA =
      """
      create column family CityIndex
        with comparator = 'DynamicCompositeType(s=>UTF8Type,i=>Int32Type)'
        and key_validation_class = 'UTF8Type'
        and default_validation_class = 'UTF8Type';
      """;

  private final Row index;

  CityIndex(HeirloomClient client) {
    index = client.family("CityIndex").row("US");
  }

  void add(Cell city) {
    String name = city.namePart(2, String.class);
    index.put(List.of("s@zone", "s@" + city.valueText(), "s@" + name), city.nameText());
    index.put(List.of("s@length", "i@" + name.length(), "s@" + name), city.nameText());
  }

  Slice inZone(String zone) {
    return index.slice(ColumnRange.prefix("s@zone", "s@" + zone));
  }

  Slice withNameLength(int least, int most) {
    return index.slice(
        ColumnRange.all().from("s@length", "i@" + least).to("s@length", "i@" + most));
  }
}
