package dev.heirloom.cql2;

import static java.util.stream.Collectors.joining;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

/** Seeded statements of CQL 2 on one family, spelled in the ways that its clients spell them. */
final class RandomCql2 {
  private static final List<Type> TYPES =
      List.of(
          new Type("text", "a", "b", "'it''s'", "'é'", "12", "'two words'", "B"),
          new Type("ascii", "a", "ab", "'c'", "D", "7", "1.5"),
          new Type("blob", "'00'", "'ff'", "ab", "'0102'", "10", "'CAFE'"),
          new Type("bigint", "1", "-5", "'77'", "0", "9000000000"),
          new Type("int", "1", "-5", "'77'", "0", "300"),
          new Type("varint", "1", "-129", "'77'", "0", "99999999999999999999"),
          new Type("double", "1.5", "-2.25", "3", "'1e3'", "0.0"),
          new Type(
              "timestamp",
              "0",
              "'2011-02-03 04:05+0000'",
              "1299038700000",
              "'2011-02-03T04:05:06+0100'",
              "5"),
          new Type(
              "uuid",
              "550e8400-e29b-41d4-a716-446655440000",
              "'e7c5a6a0-3c1d-11e1-b86c-0800200c9a66'",
              "00000000-0000-1000-8000-000000000001",
              "ffffffff-0000-4000-8000-000000000001"));

  private final Random random;
  private final String family;
  private final Type key;
  private final Type name;
  private final Type value;
  private final boolean counts;
  private final String keyName;

  /** A declared and indexed column of ints, if the family has one. */
  private final String indexed;

  private long timestamp;

  private record Type(String name, List<String> values) {
    Type(String name, String... values) {
      this(name, List.of(values));
    }
  }

  RandomCql2(int seed) {
    random = new Random(seed * 7919L);
    family = "Family" + seed;
    key = oneOf(TYPES);
    // Cassandra 2.0 can index only a column whose name is text.
    name = seed % 3 == 0 ? TYPES.get(0) : oneOf(TYPES);
    value = oneOf(TYPES);
    counts = seed % 5 == 4;
    keyName = oneOf(List.of("KEY", "key", "ID"));
    indexed = seed % 3 == 0 && !counts ? "year" : null;
  }

  String family() {
    return family;
  }

  boolean counts() {
    return counts;
  }

  List<String> schema() {
    String create =
        "CREATE %s %s (%s %s PRIMARY KEY%s) WITH comparator = %s AND default_validation = %s"
            .formatted(
                oneOf(List.of("COLUMNFAMILY", "table")),
                family,
                keyName,
                key.name,
                indexed == null ? "" : ", year int, other bigint",
                name.name,
                counts ? "counter" : value.name);
    return indexed == null
        ? List.of(create)
        : List.of(create, "CREATE INDEX ON " + family + " (year);");
  }

  String write(boolean mayDelete) {
    if (counts || random.nextInt(5) > 0) {
      return single(
          mayDelete && !counts, "CONSISTENCY " + oneOf(List.of("ONE", "quorum", "ALL")) + " AND ");
    }
    return "BEGIN BATCH USING CONSISTENCY QUORUM "
        + single(mayDelete, "")
        + "; "
        + single(mayDelete, "")
        + " APPLY BATCH";
  }

  private String single(boolean mayDelete, String level) {
    // Distinct timestamps that arrive out of order.
    String using = " USING " + level + "TIMESTAMP " + (++timestamp + 1_000L * random.nextInt(3));
    if (mayDelete && random.nextInt(3) == 0) {
      return "DELETE "
          + (random.nextBoolean() ? "" : String.join(", ", some(name)))
          + " FROM "
          + family
          + using
          + " WHERE "
          + keys();
    }
    if (counts) {
      return "UPDATE "
          + family
          + " SET "
          + some(name).stream()
              .map(each -> each + " = " + each + oneOf(List.of(" + 3", " - 2", " -1", " + -4")))
              .collect(joining(", "))
          + " WHERE "
          + keys();
    }
    Map<String, String> cells = new LinkedHashMap<>();
    some(name).forEach(each -> cells.put(each, oneOf(value.values)));
    if (indexed != null) {
      cells.put(oneOf(List.of(indexed, "other")), Integer.toString(random.nextInt(3)));
    }
    using += random.nextInt(4) == 0 ? " AND TTL 86400" : "";
    return random.nextBoolean()
        ? "INSERT INTO %s (%s, %s) VALUES (%s, %s)%s"
            .formatted(
                family,
                keyName,
                String.join(", ", cells.keySet()),
                oneOf(key.values),
                String.join(", ", cells.values()),
                using)
        : "update %s%s set %s where %s"
            .formatted(
                family,
                using,
                cells.entrySet().stream().map(Object::toString).collect(joining(", ")),
                keys());
  }

  /** Rows that were deleted may or may not be counted, so only an exact query counts or limits. */
  String select(boolean exact) {
    String order =
        (random.nextInt(3) == 0 ? "FIRST " + (1 + random.nextInt(3)) + " " : "")
            + (random.nextInt(3) == 0 ? "REVERSED " : "");
    String columns =
        switch (random.nextInt(exact ? 5 : 4)) {
          case 0 -> order + "*";
          case 1 -> order + bound(name) + " .. " + bound(name);
          case 2 -> order + String.join(", ", some(name));
          case 3 -> keyName + ", " + oneOf(name.values);
          // Cassandra 2.0 reads the 1 as a name, which is no blob.
          default ->
              oneOf(
                  List.of(
                      "COUNT(*)", name.name.equals("blob") ? "count(*)" : "count(1)", "count(2)"));
        };
    String from = keyName + oneOf(List.of(" > ", " >= ")) + bound(key);
    String where =
        switch (random.nextInt(6)) {
          case 0 -> "";
          case 1 -> " WHERE " + from;
          case 2 ->
              " WHERE " + from + " AND " + keyName + oneOf(List.of(" < ", " <= ")) + bound(key);
          case 3 ->
              " WHERE year = "
                  + random.nextInt(3)
                  + oneOf(List.of("", " AND other >= 1", " AND " + from));
          default -> " WHERE " + keys();
        };
    if (where.contains("year") && columns.matches(".*REVERSED .* \\.\\. .*")) {
      // Cassandra 2.0 answers such a query with columns from outside the range.
      return select(exact);
    }
    return "SELECT "
        + columns
        + " FROM "
        + family
        + oneOf(List.of("", " USING CONSISTENCY QUORUM"))
        + where
        + (exact && random.nextInt(3) == 0 ? " LIMIT " + (1 + random.nextInt(3)) : "");
  }

  private String keys() {
    return keyName
        + (random.nextBoolean()
            ? " = " + oneOf(key.values)
            : " IN (" + String.join(", ", some(key)) + ")");
  }

  private String bound(Type type) {
    return random.nextInt(3) == 0 ? "''" : oneOf(type.values);
  }

  private List<String> some(Type type) {
    return Stream.generate(() -> oneOf(type.values))
        .limit(1 + random.nextInt(3))
        .distinct()
        .toList();
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
