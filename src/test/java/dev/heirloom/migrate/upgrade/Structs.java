package dev.heirloom.migrate.upgrade;

import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;

/** Short ways to build Thrift's arguments. */
final class Structs {
  private Structs() {}

  static KsDef keyspace(String name, int copies, List<CfDef> families) {
    return new KsDef(name, "SimpleStrategy", families)
        .setStrategy_options(Map.of("replication_factor", Integer.toString(copies)));
  }

  static ByteBuffer text(String text) {
    return Bytes.ofUtf8(text).toBuffer();
  }

  static Column column(ByteBuffer name, String value, long timestamp) {
    return new Column(name).setValue(text(value)).setTimestamp(timestamp);
  }

  static SlicePredicate first(int count) {
    return new SlicePredicate().setSlice_range(new SliceRange(text(""), text(""), false, count));
  }
}
