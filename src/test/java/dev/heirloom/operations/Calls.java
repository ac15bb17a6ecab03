package dev.heirloom.operations;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Short ways to make plain Thrift calls, all in one keyspace. */
final class Calls {
  static final String KEYSPACE = "Shop";
  static final String FAMILY = "Items";
  static final int MEBIBYTE = 1 << 20;

  private Calls() {}

  static HeirloomClient connect(Heirloom server) {
    return HeirloomClient.connect(server.host(), server.port());
  }

  /** Creates the keyspace with {@link #FAMILY} in it, and enters it. */
  static void createKeyspace(HeirloomClient client) {
    KsDef keyspace =
        new KsDef(KEYSPACE, "SimpleStrategy", List.of(new CfDef(KEYSPACE, FAMILY)))
            .setStrategy_options(Map.of("replication_factor", "1"));
    client.run(thrift -> thrift.system_add_keyspace(keyspace));
    client.use(KEYSPACE);
  }

  static void put(HeirloomClient client, String key, String name, byte[] value) {
    Column column = column(name, value, client.nextTimestamp());
    client.run(thrift -> thrift.insert(bytes(key), new ColumnParent(FAMILY), column, ONE));
  }

  static byte[] get(HeirloomClient client, String key, String name) {
    ColumnPath path = new ColumnPath(FAMILY).setColumn(bytes(name));
    return client.call(thrift -> thrift.get(bytes(key), path, ONE)).getColumn().getValue();
  }

  static List<ColumnOrSuperColumn> row(HeirloomClient client, String family, String key) {
    return client.call(
        thrift -> thrift.get_slice(bytes(key), new ColumnParent(family), everyColumn(), ONE));
  }

  static SlicePredicate everyColumn() {
    return new SlicePredicate()
        .setSlice_range(new SliceRange(bytes(""), bytes(""), false, Integer.MAX_VALUE));
  }

  static Column column(String name, byte[] value, long timestamp) {
    return new Column(bytes(name)).setValue(value).setTimestamp(timestamp);
  }

  static Mutation insertion(String name, String value, long timestamp) {
    Column column = column(name, value.getBytes(UTF_8), timestamp);
    return new Mutation().setColumn_or_supercolumn(new ColumnOrSuperColumn().setColumn(column));
  }

  /** Bytes that do not compress. */
  static byte[] noise(int length, long seed) {
    byte[] noise = new byte[length];
    new Random(seed).nextBytes(noise);
    return noise;
  }

  static ByteBuffer bytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }

  static String text(byte[] bytes) {
    return new String(bytes, UTF_8);
  }
}
