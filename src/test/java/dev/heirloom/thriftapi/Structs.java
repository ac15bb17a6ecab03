package dev.heirloom.thriftapi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.thrift.KeySlice;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** Short ways to build and read the API's structs, with text for names and values. */
public final class Structs {
  public static final ByteBuffer EMPTY = ByteBuffer.allocate(0);
  public static final SlicePredicate EVERYTHING = slice("", "", Integer.MAX_VALUE);

  private Structs() {}

  public static ByteBuffer text(String text) {
    return Bytes.ofUtf8(text).toBuffer();
  }

  public static String text(ByteBuffer bytes) {
    return Bytes.wrap(bytes).toUtf8();
  }

  public static ByteBuffer number(long value) {
    return Bytes.ofLong(value).toBuffer();
  }

  public static ByteBuffer composite(int end, String... components) {
    return Composite.of(Stream.of(components).map(Bytes::ofUtf8).toList())
        .withEnd(end)
        .encode()
        .toBuffer();
  }

  public static KsDef keyspace(String name, int replicas) {
    return new KsDef(name, "SimpleStrategy", List.of())
        .setStrategy_options(Map.of("replication_factor", Integer.toString(replicas)));
  }

  public static ColumnParent parent(String family) {
    return new ColumnParent(family);
  }

  public static ColumnPath path(String family, String column) {
    return new ColumnPath(family).setColumn(text(column));
  }

  public static Column column(String name, String value, long timestamp) {
    return new Column(text(name)).setValue(text(value)).setTimestamp(timestamp);
  }

  public static CounterColumn counter(String name, long value) {
    return new CounterColumn(text(name), value);
  }

  public static Mutation put(Column column) {
    return new Mutation().setColumn_or_supercolumn(new ColumnOrSuperColumn().setColumn(column));
  }

  public static Mutation put(SuperColumn column) {
    return new Mutation()
        .setColumn_or_supercolumn(new ColumnOrSuperColumn().setSuper_column(column));
  }

  public static Mutation increment(CounterColumn column) {
    return new Mutation()
        .setColumn_or_supercolumn(new ColumnOrSuperColumn().setCounter_column(column));
  }

  public static Mutation deletion(SlicePredicate predicate, long timestamp) {
    return new Mutation()
        .setDeletion(new Deletion().setPredicate(predicate).setTimestamp(timestamp));
  }

  public static Map<ByteBuffer, Map<String, List<Mutation>>> batch(
      String key, String family, Mutation... mutations) {
    return Map.of(text(key), Map.of(family, List.of(mutations)));
  }

  public static SlicePredicate slice(String start, String finish, int count) {
    return new SlicePredicate()
        .setSlice_range(new SliceRange(text(start), text(finish), false, count));
  }

  public static SlicePredicate reversed(String start, String finish, int count) {
    return new SlicePredicate()
        .setSlice_range(new SliceRange(text(start), text(finish), true, count));
  }

  public static SlicePredicate named(String... names) {
    return new SlicePredicate().setColumn_names(Stream.of(names).map(Structs::text).toList());
  }

  public static KeyRange allKeys(int count) {
    return new KeyRange(count).setStart_key(EMPTY).setEnd_key(EMPTY);
  }

  public static List<String> namesOf(List<ColumnOrSuperColumn> columns) {
    return columns.stream()
        .map(each -> text(each.isSetColumn() ? each.column.name : each.super_column.name))
        .toList();
  }

  public static List<String> keysOf(List<KeySlice> rows) {
    return rows.stream().map(row -> text(row.key)).toList();
  }

  public static void assertRefused(String why, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            InvalidRequestException.class, refusal -> assertThat(refusal.why).contains(why));
  }
}
