package dev.heirloom.migrate.upgrade;

import static dev.heirloom.migrate.upgrade.Structs.column;
import static dev.heirloom.migrate.upgrade.Structs.text;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.thrift.TException;

/** An application's keyspace, with a family of each kind. It speaks nothing but Thrift. */
public final class Shop {
  static final String KEYSPACE = "Shop";

  private static final int TTL = 100_000;
  private static final String PLACE = "CompositeType(UTF8Type,ReversedType(Int32Type),UTF8Type)";
  private static final String TAG = "DynamicCompositeType(s=>UTF8Type,l=>LongType)";
  private static final String SHELF = "CompositeType(UTF8Type,Int32Type)";

  private Shop() {}

  public static void create(Cassandra.Iface thrift, String keyspace, int copies) throws TException {
    // "value" is also the name that Cassandra 3 would give the undeclared cells' column.
    List<ColumnDef> declared =
        List.of(
            new ColumnDef(text("value"), "UTF8Type"),
            new ColumnDef(text("state"), "UTF8Type").setIndex_type(IndexType.KEYS));
    List<CfDef> families =
        List.of(
            family("Users", "BytesType").setColumn_metadata(declared),
            family("Orders", "UTF8Type").setColumn_type("Super").setSubcomparator_type("LongType"),
            family("Events", "ReversedType(LongType)"),
            family("Places", PLACE),
            family("Tags", TAG),
            family("Stock", "UTF8Type").setKey_validation_class(SHELF),
            family("Visits", "UTF8Type").setDefault_validation_class("CounterColumnType"),
            family("Votes", "UTF8Type")
                .setColumn_type("Super")
                .setSubcomparator_type("UTF8Type")
                .setDefault_validation_class("CounterColumnType"));
    families.forEach(family -> family.setKeyspace(keyspace));
    thrift.system_add_keyspace(Structs.keyspace(keyspace, copies, families));
  }

  /** Writes the rows of one customer, and deletes some of what it wrote. */
  public static void write(Cassandra.Iface thrift, String customer) throws TException {
    ByteBuffer key = text(customer);
    for (String name : List.of("state", "value", "undeclared")) {
      thrift.insert(key, parent("Users"), column(text(name), customer + name, 1), ONE);
    }
    for (int i = -1; i <= 2; i++) {
      Column item = column(value("LongType", "" + i), "item" + i, 10 + i);
      thrift.insert(key, parent("Events"), i == 2 ? item.setTtl(TTL) : item, ONE);
      thrift.insert(key, parent("Orders").setSuper_column(text("order" + i % 2)), item, ONE);
      thrift.add(key, parent("Visits"), new CounterColumn(text("page" + i % 2), i), ONE);
      thrift.add(
          key,
          parent("Votes").setSuper_column(text("poll")),
          new CounterColumn(text("choice" + i % 2), i),
          ONE);
    }
    for (String name : List.of("US", "US:1", "US:1:x", "US:2:", "VN:1:y")) {
      thrift.insert(key, parent("Places"), column(value(PLACE, name), name, 2), ONE);
    }
    for (String name : List.of("s@a", "s@a:l@1", "l@7")) {
      thrift.insert(key, parent("Tags"), column(value(TAG, name), name, 3), ONE);
    }
    thrift.insert(value(SHELF, customer + ":1"), parent("Stock"), column(text("n"), "", 4), ONE);
    thrift.remove(key, new ColumnPath("Events").setColumn(value("LongType", "0")), 99, ONE);
    thrift.remove(key, new ColumnPath("Places").setColumn(value(PLACE, "US:1")), 99, ONE);
  }

  /** Each family's types and rows, and what the index finds, with any TTL shown as 1. */
  public static Map<String, Object> dump(Cassandra.Iface thrift, String keyspace)
      throws TException {
    Map<String, Object> dump = new TreeMap<>();
    for (CfDef family : thrift.describe_keyspace(keyspace).cf_defs) {
      dump.put(family.name, rows(thrift, family.name, everyRow()));
      dump.put(
          family.name + " types",
          String.join(
              " ",
              family.key_validation_class,
              family.comparator_type,
              family.subcomparator_type,
              family.default_validation_class));
    }
    IndexExpression anns = new IndexExpression(text("state"), IndexOperator.EQ, text("annstate"));
    dump.put("by state", rows(thrift, "Users", everyRow().setRow_filter(List.of(anns))));
    return dump;
  }

  static List<ColumnOrSuperColumn> row(HeirloomClient client, String family, String key) {
    return maskTtls(
        client.call(
            thrift ->
                thrift.get_slice(
                    text(key), parent(family), Structs.first(100), ConsistencyLevel.ALL)));
  }

  private static List<KeySlice> rows(Cassandra.Iface thrift, String family, KeyRange range)
      throws TException {
    List<KeySlice> rows = thrift.get_range_slices(parent(family), Structs.first(100), range, ONE);
    rows.forEach(row -> maskTtls(row.columns));
    return rows;
  }

  private static List<ColumnOrSuperColumn> maskTtls(List<ColumnOrSuperColumn> items) {
    List<Column> columns = new ArrayList<>();
    for (ColumnOrSuperColumn item : items) {
      if (item.isSetColumn()) {
        columns.add(item.column);
      } else if (item.isSetSuper_column()) {
        columns.addAll(item.super_column.columns);
      }
    }
    columns.stream().filter(Column::isSetTtl).forEach(column -> column.setTtl(1));
    return items;
  }

  private static KeyRange everyRow() {
    return new KeyRange(100).setStart_key(text("")).setEnd_key(text(""));
  }

  private static CfDef family(String name, String comparator) {
    return new CfDef(KEYSPACE, name).setComparator_type(comparator);
  }

  private static ColumnParent parent(String family) {
    return new ColumnParent(family);
  }

  private static ByteBuffer value(String type, String text) {
    return DataType.named(type).parse(text).copy().toBuffer();
  }
}
