package dev.heirloom.thriftapi;

import static dev.heirloom.thriftapi.Structs.composite;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.family.ColumnScope;
import dev.heirloom.family.SliceQuery;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Row;
import dev.heirloom.thrift.Cassandra.get_range_slices_result;
import dev.heirloom.thrift.Cassandra.get_result;
import dev.heirloom.thrift.Cassandra.get_slice_result;
import dev.heirloom.thrift.Cassandra.multiget_slice_result;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CounterSuperColumn;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TSerializer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Our own encoding gives exactly the bytes of the generated code. */
class CellWriterTest {
  private static final Bytes KEY = Bytes.ofUtf8("key");
  private static final Bytes SEVEN = Bytes.ofLong(7);

  static Stream<Shape> shapes() {
    Column plain = new Column(text("a")).setValue(SEVEN.toBuffer()).setTimestamp(-5);
    Column expiring = new Column(text("bb")).setValue(SEVEN.toBuffer()).setTimestamp(9).setTtl(60);
    List<CounterColumn> counters = List.of(counter("a", 7), counter("bb", 7));
    List<Cell> flat = List.of(plain(text("a")), expiring(text("bb")));
    List<Cell> nested = List.of(plain(composite(0, "S", "a")), expiring(composite(0, "S", "bb")));
    List<Cell> backwards = List.of(nested.get(1), nested.get(0));
    Supplier<ColumnOrSuperColumn> blank = ColumnOrSuperColumn::new;
    List<ColumnOrSuperColumn> asColumns =
        List.of(blank.get().setColumn(plain), blank.get().setColumn(expiring));
    List<ColumnOrSuperColumn> asCounters =
        counters.stream().map(counter -> blank.get().setCounter_column(counter)).toList();
    List<ColumnOrSuperColumn> asSuper =
        List.of(blank.get().setSuper_column(new SuperColumn(text("S"), List.of(plain, expiring))));
    List<ColumnOrSuperColumn> asSuperCounter =
        List.of(blank.get().setCounter_super_column(new CounterSuperColumn(text("S"), counters)));
    return Stream.of(
        new Shape(query(Layout.DENSE, ScalarType.LONG, null, false), flat, asColumns),
        new Shape(query(Layout.DENSE, ScalarType.COUNTER, null, false), flat, asCounters),
        new Shape(query(Layout.SUPER, ScalarType.LONG, "S", false), nested, asColumns),
        new Shape(query(Layout.SUPER, ScalarType.COUNTER, "S", false), nested, asCounters),
        new Shape(query(Layout.SUPER, ScalarType.LONG, null, false), nested, asSuper),
        new Shape(query(Layout.SUPER, ScalarType.LONG, null, true), backwards, asSuper),
        new Shape(query(Layout.SUPER, ScalarType.COUNTER, null, true), backwards, asSuperCounter));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void oneColumn(Shape shape) throws TException {
    assertWrites(
        new get_result().setSuccess(shape.columns.get(0)),
        out -> out.oneColumn(Cursor.over(shape.cells), shape.query));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void columns(Shape shape) throws TException {
    assertWrites(
        new get_slice_result().setSuccess(shape.columns),
        out -> out.columns(Cursor.over(shape.cells), shape.query));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void columnsByKey(Shape shape) throws TException {
    Map<ByteBuffer, List<ColumnOrSuperColumn>> expected =
        new TreeMap<>(Map.of(KEY.toBuffer(), shape.columns, text("none"), List.of()));
    assertWrites(
        new multiget_slice_result().setSuccess(expected),
        out -> out.columnsByKey(Cursor.over(shape.rows()), shape.query));
  }

  @ParameterizedTest
  @MethodSource("shapes")
  void keySlices(Shape shape) throws TException {
    List<KeySlice> expected =
        List.of(new KeySlice(KEY.toBuffer(), shape.columns), new KeySlice(text("none"), List.of()));
    assertWrites(
        new get_range_slices_result().setSuccess(expected),
        out -> {
          CellWriter.KeySlices rows = out.keySlices();
          shape.rows().forEach(row -> rows.add(row, shape.query, shape.query.count()));
          rows.finish();
        });
  }

  private static void assertWrites(TBase<?, ?> expected, Consumer<CellWriter> write)
      throws TException {
    ByteSink sink = new ByteSink();
    write.accept(new CellWriter(sink, null));
    assertThat(sink.view()).isEqualTo(Bytes.wrap(new TSerializer().serialize(expected)));
  }

  private static Cell plain(ByteBuffer name) {
    return new Cell(Bytes.wrap(name), SEVEN, -5);
  }

  private static Cell expiring(ByteBuffer name) {
    return new Cell(Bytes.wrap(name), SEVEN, 9, 60, 1_000);
  }

  private static SliceQuery query(
      Layout layout, DataType values, String superColumn, boolean reversed) {
    DataType text = ScalarType.UTF8;
    DataType names = layout == Layout.SUPER ? CompositeType.of(text, text) : text;
    Table table =
        new Table(
            UUID.randomUUID(),
            "k",
            "t",
            layout,
            text,
            names,
            values,
            Map.of(),
            List.of(),
            TableOptions.DEFAULTS);
    ColumnScope parent =
        new ColumnScope(table, superColumn == null ? null : Bytes.ofUtf8(superColumn));
    return SliceQuery.of(parent, List.of(parent.all()), reversed, 100);
  }

  /** What a store yields for a query, and the structs that stand for it. */
  record Shape(SliceQuery query, List<Cell> cells, List<ColumnOrSuperColumn> columns) {
    List<Row> rows() {
      return List.of(
          new Row(KEY, Cursor.over(cells)), new Row(Bytes.ofUtf8("none"), Cursor.over(List.of())));
    }
  }
}
