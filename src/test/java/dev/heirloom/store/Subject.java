package dev.heirloom.store;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.heirloom.model.ColumnSpec;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * The store under test. Tables are slow to create in Cassandra, so tests share them and keep to
 * rows of their own.
 */
public record Subject(Store store, Set<Gap> gaps) {
  public static final String KEYSPACE = "Contract";

  public Subject {
    store
        .catalog()
        .change(schema -> schema.createKeyspace(new Keyspace(KEYSPACE, Replication.simple(1))));
  }

  /** A definition with text for keys. */
  public static Table family(String name, Layout layout, String comparator, DataType values) {
    return new Table(
        UUID.randomUUID(),
        KEYSPACE,
        name,
        layout,
        ScalarType.UTF8,
        DataType.named(comparator),
        values,
        Map.of(),
        List.of(),
        TableOptions.DEFAULTS);
  }

  /** A definition with text for keys, names and values. */
  public static Table family(String name) {
    return family(name, Layout.DENSE, "UTF8Type", ScalarType.UTF8);
  }

  public static ColumnSpec column(String name, DataType type) {
    return new ColumnSpec(Bytes.ofUtf8(name), ColumnSpec.Role.REGULAR, type);
  }

  public static Index index(String name, String column) {
    return new Index(name, Bytes.ofUtf8(column), Index.Target.VALUES, Map.of());
  }

  public static void assertRefused(String reason, ThrowingCallable call) {
    assertThatExceptionOfType(RequestException.class)
        .isThrownBy(call)
        .withMessageContaining(reason)
        .extracting(RequestException::kind)
        .isEqualTo(RequestException.Kind.INVALID);
  }

  public boolean has(Gap gap) {
    return gaps.contains(gap);
  }

  /** The table of this name, which is created the first time. */
  public Rows rows(Table table) {
    return new Rows(
        store,
        store
            .catalog()
            .schema()
            .findTable(KEYSPACE, table.name())
            .orElseGet(
                () ->
                    store
                        .catalog()
                        .change(schema -> schema.createTable(table))
                        .table(KEYSPACE, table.name())));
  }

  public Rows alter(Table table) {
    store.catalog().change(schema -> schema.alterTable(table));
    return rows(table);
  }

  Rows text() {
    return rows(family("Text"));
  }

  Rows counters() {
    return rows(family("Counters", Layout.DENSE, "UTF8Type", ScalarType.COUNTER));
  }
}
