package dev.heirloom.migrate.importing;

import dev.heirloom.testing.Release;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The part of {@link SampleWrites} that CQL tables take. */
final class SampleCqlWrites {
  private final Consumer<String> server;
  private final Release release;
  private final SplittableRandom random;
  private final LongSupplier timestamps;
  private final IntSupplier ttls;

  /** The columns of table "rich", each with the assignments that may be made to it. */
  private final Map<String, List<String>> assignments = new TreeMap<>();

  SampleCqlWrites(
      Consumer<String> server,
      Release release,
      SplittableRandom random,
      LongSupplier timestamps,
      IntSupplier ttls) {
    this.server = server;
    this.release = release;
    this.random = random;
    this.timestamps = timestamps;
    this.ttls = ttls;
  }

  /** Those whose cells Thrift shows alike in all releases. */
  static List<String> tables(Release release) {
    return release.isAtLeast(Release.V1_2) ? List.of("rich", "narrow", "keys") : List.of();
  }

  void define() {
    if (!release.isAtLeast(Release.V1_2)) {
      return;
    }
    StringBuilder columns = new StringBuilder();
    column(columns, "v int", "v = #", "v = null");
    column(columns, "gone text", "gone = 'x#'");
    column(columns, "back int", "back = #");
    column(columns, "l list<int>", "l = [#, #]", "l = l + [#]");
    column(columns, "s set<text>", "s = {'#'}", "s = s + {'#', 'x#'}", "s = s - {'#'}");
    column(columns, "m map<int, text>", "m = {#: '#'}", "m[#] = '#'", "m = null");
    column(columns, "lost set<int>", "lost = lost + {#}");
    if (release.isAtLeast(Release.V2_2)) {
      execute("CREATE TYPE point (x int, y text)");
      execute("CREATE TYPE \"Area\" (corners frozen<list<frozen<point>>>, name text)");
      column(columns, "shared int static", "shared = #, v = #");
      column(columns, "shares set<int> static", "shares = shares + {#}, v = #");
      column(columns, "tiny smallint", "tiny = #");
      column(columns, "pair frozen<tuple<int, text>>", "pair = (#, '#')");
      column(columns, "cold frozen<map<int, int>>", "cold = {#: #}");
      column(columns, "area frozen<\"Area\">", "area = {corners: [{x: #, y: '#'}], name: '#'}");
      column(columns, "points set<frozen<point>>", "points = points + {{x: #, y: 'y'}}");
    }
    if (release.isAtLeast(Release.V3_11)) {
      column(columns, "span duration", "span = #mo#d#s");
      column(columns, "loose point", "loose = {x: #}", "loose.y = '#'", "loose.x = null");
      column(columns, "shed point", "shed = {x: #}", "shed.y = '#'");
    }
    execute(
        "CREATE TABLE rich (k1 text, k2 int, c1 int, c2 text, %s PRIMARY KEY ((k1, k2), c1, c2))"
                .formatted(columns)
            + " WITH CLUSTERING ORDER BY (c1 DESC, c2 ASC)");
    execute("CREATE INDEX by_v ON rich (v)");
    if (release.isAtLeast(Release.V2_1)) {
      execute("CREATE INDEX by_member ON rich (s)");
      execute("CREATE INDEX by_key ON rich (keys(m))");
    }
    execute("CREATE TABLE narrow (k int, c int, v text, PRIMARY KEY (k, c)) WITH COMPACT STORAGE");
    execute("CREATE TABLE tallies (k int, c int, n counter, PRIMARY KEY (k, c))");
    execute("CREATE TABLE keys (k int PRIMARY KEY)");
  }

  void alter() {
    if (!release.isAtLeast(Release.V2_0)) {
      return;
    }
    for (String column : List.of("gone", "lost", "shed", "back")) {
      if (assignments.remove(column) != null) {
        execute("ALTER TABLE rich DROP " + column);
      }
    }
    execute("ALTER TABLE rich ADD back int");
    // A drop covers the timestamps up to the node's clock.
    execute(
        "UPDATE rich USING TIMESTAMP "
            + (System.currentTimeMillis() + 1) * 1_000
            + " SET back = 1 WHERE k1 = 'late' AND k2 = 0 AND c1 = 0 AND c2 = ''");
  }

  void change() {
    if (!release.isAtLeast(Release.V1_2)) {
      return;
    }
    String at = " USING TIMESTAMP " + timestamps.getAsLong();
    String expiring = at + " AND TTL " + ttls.getAsInt();
    String partition = " WHERE k1 = 'k' AND k2 = " + random.nextInt(2);
    String row = partition + " AND c1 = # AND c2 = '" + "x".repeat(random.nextInt(2)) + "'";
    int choice = random.nextInt(30);
    execute(
        switch (choice) {
          case 0 ->
              "DELETE FROM rich"
                  + at
                  + (random.nextInt(8) == 0 ? partition : partition + " AND c1 = #");
          case 1 -> "DELETE FROM rich" + at + row;
          case 2, 3 ->
              "DELETE FROM rich"
                  + at
                  + (release.isAtLeast(Release.V3_0) ? partition + range("c1") : row);
          case 4 -> "INSERT INTO rich (k1, k2, c1, c2, v) VALUES ('k', 0, #, 'x', #)" + expiring;
          case 5, 6, 7 -> "INSERT INTO narrow (k, c, v) VALUES (0, #, '#')" + expiring;
          case 8 -> "DELETE FROM narrow" + at + " WHERE k = 0 AND c = #";
          case 9, 10 -> "UPDATE tallies SET n = n + # WHERE k = 0 AND c = #";
          case 11 -> "INSERT INTO keys (k) VALUES (#)" + expiring;
          default ->
              "UPDATE rich"
                  + expiring
                  + " SET "
                  + pick(pick(List.copyOf(assignments.values())))
                  + row;
        });
  }

  private String range(String column) {
    int low = random.nextInt(5);
    String from = " AND %s %s %d".formatted(column, pick(List.of(">", ">=")), low);
    String to =
        " AND %s %s %d".formatted(column, pick(List.of("<", "<=")), low + random.nextInt(1, 3));
    return pick(List.of(from, to, from + to, from + to));
  }

  private void column(StringBuilder columns, String definition, String... ways) {
    columns.append(definition).append(", ");
    // Early in 1.2 there is no null.
    assignments.put(
        definition.split(" ")[0],
        Stream.of(ways).filter(way -> release != Release.V1_2 || !way.endsWith("null")).toList());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  /** Each # becomes a small number. */
  private void execute(String template) {
    server.accept(
        Pattern.compile("#").matcher(template).replaceAll(mark -> "" + random.nextInt(6)));
  }
}
