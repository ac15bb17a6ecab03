package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.Reservation;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** IN multiplies: a short statement could name billions of rows. This counts, and stops that. */
final class Combinations {
  private static final int MOST = 100_000;
  private static final int MOST_MEBIBYTES = 64;

  private static final int BYTES_PER_COMBINATION = 128;

  private final Reservation memory = new Reservation();
  private int count;
  private long bytes;

  /** Refuses a statement that would seek this many times. */
  static void check(long count) {
    if (count > MOST) {
      throw invalid("The IN restrictions make more than " + MOST + " combinations");
    }
  }

  /** Every way to take one choice from each = or IN, in the order of the values. */
  static List<List<Bytes>> of(List<Restriction> listings, Scope scope) {
    List<List<Bytes>> combinations = List.of(List.of());
    for (Restriction listing : listings) {
      Collection<List<Bytes>> choices = sorted(listing.operands().apply(scope), listing.columns());
      Combinations count = new Combinations();
      List<List<Bytes>> longer = new ArrayList<>();
      for (List<Bytes> start : combinations) {
        for (List<Bytes> choice : choices) {
          List<Bytes> combination = new ArrayList<>(start);
          combination.addAll(choice);
          count.add(combination);
          longer.add(combination);
        }
      }
      combinations = longer;
    }
    return combinations;
  }

  void add(List<Bytes> combination) {
    check(++count);
    long size = 0;
    for (Bytes value : combination) {
      size += Long.BYTES + value.length();
    }
    bytes += size;
    if (bytes > MOST_MEBIBYTES << 20) {
      throw invalid("The IN restrictions make more than " + MOST_MEBIBYTES + " MiB of keys");
    }
    memory.add(BYTES_PER_COMBINATION + size);
  }

  private static Collection<List<Bytes>> sorted(List<List<Bytes>> choices, List<Column> columns) {
    if (choices.size() == 1) {
      return choices;
    }
    Set<List<Bytes>> distinct = new TreeSet<>(inOrderOf(columns));
    distinct.addAll(choices);
    return distinct;
  }

  private static Comparator<List<Bytes>> inOrderOf(List<Column> columns) {
    return (a, b) -> {
      int order = 0;
      for (int i = 0; order == 0 && i < columns.size(); i++) {
        order = columns.get(i).type().compare(a.get(i), b.get(i));
      }
      return order;
    };
  }
}
