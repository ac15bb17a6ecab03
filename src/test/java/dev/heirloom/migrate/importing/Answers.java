package dev.heirloom.migrate.importing;

import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thriftapi.Structs;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** All that a server says about the keyspace of {@link SampleWrites}, as lines of text. */
final class Answers {
  private final HeirloomClient client;
  private final List<String> lines = new ArrayList<>();

  private Answers(HeirloomClient client) {
    this.client = client;
  }

  /** {@code release} is the one that the workload was made for. */
  static List<String> of(HeirloomClient client, Release release, String keyspace) {
    client.use(keyspace);
    Answers answers = new Answers(client);
    client.describeKeyspace(keyspace).cf_defs.stream()
        .filter(family -> Character.isUpperCase(family.name.charAt(0)))
        .sorted(Comparator.comparing(CfDef::getName))
        .forEach(
            family -> {
              answers.addDefinition(family);
              answers.addCells(family.name);
            });
    answers.addIndexedRows();
    for (String table : SampleCqlWrites.tables(release)) {
      answers.addCells(table);
    }
    answers.addQueries(release);
    return answers.lines;
  }

  /** Lists only the lines that differ, since there are hundreds. */
  static void assertSame(List<String> actual, List<String> expected, String when) {
    List<String> differences = new ArrayList<>();
    expected.stream()
        .filter(line -> !actual.contains(line))
        .forEach(line -> differences.add("\nlacks " + line));
    actual.stream()
        .filter(line -> !expected.contains(line))
        .forEach(line -> differences.add("\nadds " + line));
    assertThat(differences).as(when).isEmpty();
    assertThat(actual).as(when).isEqualTo(expected).hasSizeGreaterThan(100);
  }

  static List<CqlRow> select(HeirloomClient client, String statement) {
    CqlResult result =
        client.call(
            thrift ->
                thrift.execute_cql3_query(
                    Structs.text(statement), Compression.NONE, client.consistency()));
    return result.isSetRows() ? result.rows : List.of();
  }

  private void addDefinition(CfDef family) {
    Stream<String> types =
        Stream.of(
                family.comparator_type,
                family.subcomparator_type,
                family.key_validation_class,
                family.default_validation_class)
            .filter(Objects::nonNull)
            // Early in 3.0 a super family's values are described by the map that holds them.
            .map(
                type ->
                    DataType.named(type).cellValueType().toString().replace(DataType.PACKAGE, ""));
    // 3.x lists the columns in which it keeps subcolumns as if they had been declared.
    Stream<String> columns =
        family.column_metadata.stream()
            .filter(column -> Structs.text(column.name).matches("c\\d+"))
            .map(column -> Structs.text(column.name) + Objects.toString(column.index_name, ""))
            .sorted();
    lines.add(
        "%s is %s %s '%s' %d %s"
            .formatted(
                family.name,
                family.column_type,
                types.toList(),
                Objects.toString(family.comment, ""),
                family.gc_grace_seconds,
                columns.toList()));
  }

  /** Rows stay in the order of the ring. */
  private void addCells(String table) {
    for (KeySlice row :
        client.call(
            thrift ->
                thrift.get_range_slices(
                    new ColumnParent(table),
                    EVERYTHING,
                    Structs.allKeys(1_000),
                    client.consistency()))) {
      String prefix = table + " " + hex(row.key) + " ";
      for (ColumnOrSuperColumn item : row.columns) {
        if (item.isSetColumn()) {
          lines.add(prefix + show(item.column));
        } else if (item.isSetCounter_column()) {
          lines.add(prefix + show(item.counter_column));
        } else if (item.isSetSuper_column()) {
          String name = hex(item.super_column.name);
          item.super_column.columns.forEach(cell -> lines.add(prefix + name + " " + show(cell)));
        } else {
          String name = hex(item.counter_super_column.name);
          item.counter_super_column.columns.forEach(
              cell -> lines.add(prefix + name + " " + show(cell)));
        }
      }
    }
  }

  private void addIndexedRows() {
    for (int value = 0; value < 3; value++) {
      IndexClause clause =
          new IndexClause(
              List.of(
                  new IndexExpression(
                      Structs.text("c000"), IndexOperator.EQ, Structs.number(value))),
              Structs.EMPTY,
              1_000);
      List<KeySlice> rows =
          client.call(
              thrift ->
                  thrift.get_indexed_slices(
                      new ColumnParent("Static"), clause, EVERYTHING, client.consistency()));
      lines.add("c000 = " + value + " in " + rows.stream().map(row -> hex(row.key)).toList());
    }
  }

  private void addQueries(Release release) {
    List<String> queries = new ArrayList<>();
    if (release.isAtLeast(Release.V1_2)) {
      // Early in 3.0 a deleted cell has a write time, and the index of 1.2 finds deleted values.
      String written = release == Release.V3_0 ? "" : " writetime(v),";
      queries.add("k1, k2, c1, c2, v,%s back FROM rich".formatted(written));
      if (release.isAtLeast(Release.V2_0)) {
        queries.add("k2, c1, c2 FROM rich WHERE v = 1");
      }
      queries.add("k, c, v FROM narrow");
      queries.add("k, c, n FROM tallies");
      queries.add("k FROM keys");
    }
    if (release.isAtLeast(Release.V2_1)) {
      queries.add("k2, c1, c2 FROM rich WHERE s CONTAINS '1'");
      queries.add("k2, c1, c2 FROM rich WHERE m CONTAINS KEY 1");
    }
    if (release.isAtLeast(Release.V2_2)) {
      queries.add("shared, tiny, pair, area, area.name FROM rich");
    }
    if (release.isAtLeast(Release.V3_11)) {
      queries.add("span, loose.x, loose.y FROM rich");
    }
    for (String query : queries) {
      lines.add(query);
      for (CqlRow row : select(client, "SELECT " + query)) {
        lines.add(
            "  "
                + row.columns.stream()
                    .map(cell -> cell.isSetValue() ? hex(cell.value) : "null")
                    .toList());
      }
    }
  }

  private static String show(Column cell) {
    return "%s = %s @%d%s"
        .formatted(
            hex(cell.name),
            hex(cell.value),
            cell.timestamp,
            cell.ttl > 0 ? " ttl " + cell.ttl : "");
  }

  private static String show(CounterColumn counter) {
    return hex(counter.name) + " = " + counter.value;
  }

  private static String hex(ByteBuffer bytes) {
    return Bytes.wrap(bytes).toHex();
  }
}
