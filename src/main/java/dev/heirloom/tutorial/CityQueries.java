package dev.heirloom.tutorial;

import dev.heirloom.client.ColumnRange;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Row;
import dev.heirloom.client.Slice;

/** Slices of one wide row, whose columns are named country:state:city. */
final class CityQueries {
  private final Row cities;

  CityQueries(HeirloomClient client) {
    cities = client.family("CountryStateCity").row("ALL");
  }

  Slice inCountry(String country) {
    return cities.slice(ColumnRange.prefix(country));
  }

  Slice inState(String country, String state) {
    return cities.slice(ColumnRange.prefix(country, state));
  }

  Slice startingWith(String country, String state, String letters) {
    return cities.slice(ColumnRange.startingWith(country, state, letters));
  }

  Slice inStates(String country, String first, String last) {
    return cities.slice(ColumnRange.all().from(country, first).to(country, last));
  }

  Slice lastInState(String country, String state, int count) {
    return inState(country, state).reversed().limit(count);
  }
}
