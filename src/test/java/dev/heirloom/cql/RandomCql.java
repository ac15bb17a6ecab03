package dev.heirloom.cql;

import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.regex.Pattern;

/** Seeded writes and queries over few keys, so that they meet often. */
final class RandomCql {
  private static final Map<String, UserType> TYPES =
      Map.of(
          "point",
          new UserType(
              "",
              "point",
              List.of("x", "label"),
              List.of(ScalarType.INT32, ScalarType.UTF8),
              true));
  private static final Pattern PLACEHOLDER = Pattern.compile("#(\\w)");

  private static final List<String> WRITES =
      List.of(
          "INSERT INTO rich (k, c, d, v, l, e, p) VALUES (#k, #c, #d, #V, #L, #E, #P)",
          "INSERT INTO rich (k, c, d, s, v, m, n) VALUES (#k, #c, #d, #V, #V, #M, #P)",
          "UPDATE rich SET v = #V, e = e + #E, n.x = #V WHERE k = #k AND c IN (#c, #c) AND d = #d",
          "UPDATE rich SET l = l + #l, m[#c] = #P WHERE k = #k AND c = #c AND d IN (#d, #d)",
          "UPDATE rich SET e = e - #E, p = #P, n.label = #d WHERE k = #k AND c = #c AND d = #d",
          "UPDATE rich SET s = #V WHERE k = #K",
          "DELETE v, l, n FROM rich WHERE k = #k AND c = #c AND d = #d",
          "DELETE FROM rich WHERE k = #k AND c = #c AND d >= #d",
          "INSERT INTO dense (k, c, v) VALUES (#k, #c, #c)",
          "INSERT INTO dense (k, c, v) VALUES (#k, #c, #V)",
          "INSERT INTO pairs (k, c, d, v) VALUES (#k, #c, #d, #c)",
          "INSERT INTO pairs (k, c, v) VALUES (#k, #c, #c)",
          "INSERT INTO flat (k, v, p) VALUES (#K, #V, #P)");

  private static final List<String> QUERIES =
      List.of(
          "SELECT * FROM rich",
          "SELECT k, c, d, s FROM rich PER PARTITION LIMIT #n",
          "SELECT k, c, d, n FROM rich WHERE token(k) > token(#k) LIMIT #N",
          "SELECT * FROM rich WHERE k = #K",
          "SELECT c, d, s, l FROM rich WHERE k = #k AND c >= #c ORDER BY c #o LIMIT #N",
          "SELECT c, d, s FROM rich WHERE k = #K ORDER BY c #o PER PARTITION LIMIT #N",
          "SELECT c, d, m FROM rich WHERE k = #k AND (c, d) > (#c, #d) ORDER BY c #o",
          "SELECT k, c, d, p.label FROM rich WHERE k IN (#K, #K, #K) LIMIT #N",
          "SELECT k, c, d FROM rich WHERE k IN (#k, #k) AND c IN (#c, #c, #c)",
          "SELECT k, c, d, s FROM rich WHERE k IN (#K, #K, #K) ORDER BY c #o LIMIT #N",
          "SELECT k, c, d FROM rich WHERE k IN (#K, #K, #K) ORDER BY c #o PER PARTITION LIMIT #n",
          "SELECT DISTINCT k, s FROM rich LIMIT #N",
          "SELECT DISTINCT k, s FROM rich WHERE k IN (#K, #K, #K)",
          "SELECT k, c, d, s FROM rich WHERE v = #c",
          "SELECT k, c, d FROM rich WHERE k = #k AND v = #c",
          "SELECT k, c, d, e FROM rich WHERE e CONTAINS #d LIMIT #N",
          "SELECT k, c, d FROM rich WHERE v = #c AND c > #c ALLOW FILTERING",
          "SELECT k, c, d FROM rich WHERE l CONTAINS #c ALLOW FILTERING",
          "SELECT k, c, d FROM rich WHERE s >= #c ALLOW FILTERING",
          "SELECT JSON k, c, m, n FROM rich WHERE d = #d ALLOW FILTERING",
          "SELECT count(*), sum(v), max(s) FROM rich",
          "SELECT k, count(*), max(v) FROM rich GROUP BY k LIMIT #N",
          "SELECT k, c, d, count(v) FROM rich GROUP BY k, c PER PARTITION LIMIT #N",
          "SELECT c, sum(v) FROM rich WHERE k = #k GROUP BY c ORDER BY c #o",
          "SELECT k, c, count(*) FROM rich WHERE k IN (#K, #K, #K) GROUP BY k, c ORDER BY c #o",
          "SELECT k, c, count(*) FROM rich WHERE k IN (#k, #k, #k) GROUP BY k ORDER BY c #o",
          "SELECT * FROM dense",
          "SELECT * FROM dense WHERE k = #k AND c > #c AND c < #c ORDER BY c #o",
          "SELECT * FROM dense WHERE k IN (#k, #k, #k) ORDER BY c #o",
          "SELECT * FROM pairs",
          "SELECT * FROM pairs WHERE k = #k ORDER BY c #o",
          "SELECT * FROM flat",
          "SELECT * FROM flat WHERE k = #K",
          "SELECT * FROM flat WHERE k IN (#K, #K, #K)");

  private final Random random;

  /** A statement with the values of its markers. */
  record Call(String text, Arguments arguments) {
    /** Cassandra refuses to page these. */
    boolean mergesPartitions() {
      return text.contains("k IN") && text.contains("ORDER BY");
    }
  }

  RandomCql(long seed) {
    this.random = new Random(seed);
  }

  List<String> schema() {
    return List.of(
        "CREATE TYPE point (x int, label text)",
        "CREATE TABLE rich (k int, c int, d text, s int static, v int, l list<int>, e set<text>,"
            + " m map<int, frozen<point>>, p frozen<point>, n point, PRIMARY KEY (k, c, d))"
            + " WITH CLUSTERING ORDER BY (c %s, d %s)".formatted(order(), order()),
        "CREATE INDEX ON rich (v)",
        "CREATE INDEX ON rich (e)",
        "CREATE TABLE dense (k int, c int, v int, PRIMARY KEY (k, c))"
            + " WITH COMPACT STORAGE AND CLUSTERING ORDER BY (c %s)".formatted(order()),
        "CREATE TABLE pairs (k int, c int, d text, v int, PRIMARY KEY (k, c, d)) WITH COMPACT STORAGE",
        "CREATE TABLE flat (k int PRIMARY KEY, v int, p frozen<point>)");
  }

  Call write() {
    return fill(WRITES.get(random.nextInt(WRITES.size())));
  }

  /** One query of each shape. */
  List<Call> queries() {
    return QUERIES.stream().map(this::fill).toList();
  }

  /**
   * A placeholder in lower case always has a value. One in capitals may be null or unset. Cassandra
   * fails when an unset list is appended.
   */
  private Call fill(String shape) {
    List<Bytes> values = new ArrayList<>();
    Set<Integer> unset = new HashSet<>();
    String text =
        PLACEHOLDER
            .matcher(shape)
            .replaceAll(
                found -> {
                  char kind = found.group(1).charAt(0);
                  if (kind == 'o') {
                    return order();
                  }
                  boolean isUnset = "VLEMPN".indexOf(kind) >= 0 && random.nextInt(5) == 0;
                  boolean isNull = "VLEMP".indexOf(kind) >= 0 && random.nextInt(6) == 0;
                  if (isUnset) {
                    unset.add(values.size());
                  }
                  values.add(isUnset || isNull ? null : value(kind));
                  return "?";
                });
    return new Call(text, new Arguments(values, unset, List.of()));
  }

  /** Only {@code #K} reaches the last keys, so their partitions have nothing but static cells. */
  private Bytes value(char kind) {
    return switch (kind) {
      case 'k' -> Bytes.ofInt(random.nextInt(4));
      case 'K' -> Bytes.ofInt(random.nextInt(7));
      case 'c', 'V' -> Bytes.ofInt(number());
      case 'n' -> Bytes.ofInt(1 + random.nextInt(3));
      case 'N' -> Bytes.ofInt(1 + random.nextInt(12));
      case 'd' -> literal("text", word());
      case 'l', 'L' -> literal("list<int>", "[%d, %d]".formatted(number(), number()));
      case 'E' -> literal("set<text>", "{%s, %s}".formatted(word(), word()));
      case 'P' -> literal("point", point());
      default -> literal("map<int, frozen<point>>", "{%d: %s}".formatted(number(), point()));
    };
  }

  private static Bytes literal(String type, String text) {
    return CqlLiterals.parse(CqlTypes.parse(type, TYPES), text);
  }

  private String point() {
    return "{x: %d, label: %s}".formatted(number(), random.nextBoolean() ? word() : "null");
  }

  private int number() {
    return random.nextInt(5) - 1;
  }

  private String word() {
    return "'" + "abc".charAt(random.nextInt(3)) + "'";
  }

  private String order() {
    return random.nextBoolean() ? "ASC" : "DESC";
  }
}
