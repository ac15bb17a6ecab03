package dev.heirloom.cql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.store.SchemaCodec;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.UserType;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** What a transcript cannot show of user-defined types. */
class UserTypesTest extends EngineTestBase {
  @Test
  void typesAndTheirChangesOutlastARestart() throws IOException {
    run(
        "CREATE TYPE unused (d duration)",
        "CREATE TYPE place (street text)",
        "CREATE TYPE \"A person\" (home frozen<place>)",
        "CREATE TABLE t (k int, c frozen<place>, p frozen<\"A person\">, n place, PRIMARY KEY (k, c))",
        "CREATE INDEX ON t (p)",
        "INSERT INTO t (k, c, p, n) VALUES (1, {street: 'a'}, {home: {street: 'b'}}, {street: 'c'})",
        "ALTER TYPE place ADD zip int",
        "ALTER KEYSPACE ks WITH durable_writes = false");
    Keyspace before = store.catalog().schema().keyspace("ks");

    restart();

    assertThat(store.catalog().schema().keyspace("ks")).isEqualTo(before);
    assertThat(before.typesInOrder())
        .map(UserType::name)
        .containsExactly("place", "unused", "A person");
    assertThat(rows("SELECT c, n FROM t WHERE p = {home: {street: 'b'}}"))
        .containsExactly("{street: 'a', zip: null} | {street: 'c', zip: null}");
  }

  @Test
  void onlyWhatUsesANewTypeIsStoredInVersion2() {
    run(
        "CREATE TABLE plain (k int PRIMARY KEY)",
        "CREATE TABLE timed (k int PRIMARY KEY, l list<duration>)");
    assertThat(SchemaCodec.encodeKeyspaces(store.catalog().schema()).has("codec")).isFalse();
    run("CREATE TYPE place (street text)", "CREATE TABLE placed (k int PRIMARY KEY, p place)");
    Schema schema = store.catalog().schema();

    assertThat(SchemaCodec.encodeKeyspaces(schema).get("codec").getAsInt()).isEqualTo(2);
    assertThat(schema.tables())
        .filteredOn(table -> SchemaCodec.encodeTable(table).has("codec"))
        .map(Table::name)
        .containsExactly("placed", "timed");
  }

  @Test
  void aPartitionKeysTypeCannotGainAField() {
    run("CREATE TYPE place (street text)", "CREATE TABLE t (k frozen<place> PRIMARY KEY)");
    assertThat(refusalOf(() -> run("ALTER TYPE place ADD zip int")))
        .hasMessageContaining("used in partition key");
  }

  @Test
  void typesCannotMultiplyWithoutBound() {
    run("CREATE TYPE t0 (a int)");
    ThrowingCallable nesting =
        () -> {
          for (int level = 1; level < 10; level++) {
            String inner = " frozen<t" + (level - 1) + ">";
            run(
                "CREATE TYPE t"
                    + level
                    + IntStream.range(0, 100)
                        .mapToObj(i -> "f" + i + inner)
                        .collect(joining(", ", " (", ")")));
          }
        };
    assertThat(refusalOf(nesting)).hasMessageContaining("4000000 characters");
  }

  @Test
  void markersInsideAValueAreNamedAfterTheirFields() {
    run(
        "CREATE TYPE place (street text, zip int)",
        "CREATE TABLE t (k int PRIMARY KEY, p frozen<place>)");
    QueryEngine.Prepared insert =
        engine.prepare("INSERT INTO t (k, p) VALUES (1, (place) {zip: ?})", CALLER);
    insert.execute(Arguments.of(List.of(Bytes.ofInt(7))), Permissions.ALL, AT_ONE);

    assertThat(insert.variables()).map(Result.Column::name).containsExactly("p.zip");
    assertThat(rows("SELECT p FROM t")).containsExactly("{street: null, zip: 7}");
  }
}
