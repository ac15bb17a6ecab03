package dev.heirloom.store;

import static dev.heirloom.store.Subject.KEYSPACE;
import static dev.heirloom.store.Subject.assertRefused;
import static dev.heirloom.store.Subject.column;
import static dev.heirloom.store.Subject.family;
import static dev.heirloom.store.Subject.index;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.model.Tuning;
import dev.heirloom.type.ScalarType;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The catalog, and what its changes do to data. */
interface SchemaContract {
  Subject subject();

  @Test
  default void keepsAWholeDefinitionUnderANewVersion() {
    Catalog catalog = subject().store().catalog();
    Table table =
        family("Defined", Layout.STATIC, "AsciiType", ScalarType.INT32)
            .withColumns(List.of(column("it's \"odd\"", ScalarType.LONG)))
            .withIndexes(List.of(index("by_odd", "it's \"odd\"")))
            .withOptions(
                TableOptions.DEFAULTS
                    .with("'; DROP TABLE x; -- 100%", 60, 3600)
                    .with(Tuning.CACHING, "ALL"));
    Schema before = catalog.schema();

    Schema after = catalog.change(schema -> schema.createTable(table));

    assertThat(after.table(KEYSPACE, "Defined")).isEqualTo(table);
    assertThat(after.version()).isNotEqualTo(before.version());
    assertThat(catalog.schema()).isEqualTo(after);
  }

  @Test
  default void createsAltersAndDropsAKeyspace() {
    Catalog catalog = subject().store().catalog();
    Table table = Table.dense("Passing", "t", ScalarType.LONG, ScalarType.BYTES);
    Keyspace keyspace = new Keyspace("Passing", Replication.simple(1)).withTable(table);

    assertThat(catalog.change(schema -> schema.createKeyspace(keyspace)).keyspace("Passing"))
        .isEqualTo(keyspace);
    assertThat(
            catalog
                .change(schema -> schema.alterKeyspace("Passing", Replication.simple(2), false))
                .keyspace("Passing"))
        .isEqualTo(new Keyspace("Passing", Replication.simple(2), false, keyspace.tables()));
    assertThat(catalog.change(schema -> schema.dropKeyspace("Passing")).findKeyspace("Passing"))
        .isEmpty();
  }

  @Test
  default void aRefusedChangeLeavesTheSchemaAlone() {
    Catalog catalog = subject().store().catalog();
    Table taken = subject().text().table();
    Schema before = catalog.schema();

    assertThatThrownBy(
            () -> catalog.change(schema -> schema.createTable(family("Fresh")).createTable(taken)))
        .hasMessageContaining("already existing")
        .hasFieldOrPropertyWithValue("kind", RequestException.Kind.ALREADY_EXISTS);

    assertThat(catalog.schema()).isEqualTo(before);
  }

  @Test
  default void aTableCreatedAgainStartsEmpty() {
    Rows old = subject().rows(family("Reborn"));
    old.write("k", old.put("a", "old", 9));
    subject().store().catalog().change(schema -> schema.dropTable(KEYSPACE, "Reborn"));

    Rows rows = subject().rows(family("Reborn", Layout.DENSE, "LongType", ScalarType.UTF8));
    rows.write("k", rows.put("1", "new", 1));

    assertThat(rows.read("k")).containsExactly("1=new");
  }

  @Test
  default void truncationForgetsCellsAndDeletions() {
    Rows rows = subject().rows(family("Truncated"));
    rows.write("k", rows.put("a", "old", 9), rows.delete("b", 9));

    subject().store().truncate(rows.table());
    rows.write("k", rows.put("b", "new", 1));

    assertThat(rows.read("k")).containsExactly("b=new");
  }

  @Test
  default void cellsOutliveAChangeOfValidators() {
    Rows rows = subject().rows(family("Altered"));
    rows.write("k", rows.put("a", "x", 1));

    rows =
        subject()
            .alter(
                rows.table()
                    .withTypes(ScalarType.ASCII, ScalarType.UTF8, ScalarType.BYTES)
                    .withColumns(List.of(column("n", ScalarType.LONG))));
    rows.write("k", rows.put("n", "-1", 1));

    assertThat(rows.read("k")).containsExactly("a=78", "n=-1");
  }

  @Test
  default void aComparatorMayWiden() {
    Rows rows = subject().rows(family("Widened"));
    rows.write("k", rows.put("a", "x", 1));
    Table wider = rows.table().withTypes(ScalarType.UTF8, ScalarType.BYTES, ScalarType.UTF8);

    if (subject().has(Gap.FIXED_COMPARATORS)) {
      assertRefused("comparator", () -> subject().alter(wider));
    } else {
      assertThat(subject().alter(wider).read("k")).containsExactly("61=x");
    }
  }

  @Test
  default void aCqlTableHoldsCells() {
    Table table = family("cql", Layout.CQL, "CompositeType(Int32Type,UTF8Type)", ScalarType.UTF8);

    if (subject().has(Gap.NO_CQL_CELLS)) {
      assertRefused("CQL table", () -> subject().rows(table));
    } else {
      Rows rows = subject().rows(table);
      rows.write("k", rows.put("1:v", "x", 1));
      assertThat(rows.read("k")).containsExactly("1:v=x");
    }
  }
}
