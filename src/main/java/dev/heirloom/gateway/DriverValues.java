package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.Row;
import dev.heirloom.model.Consistency;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between the driver's values and Heirloom's. */
final class DriverValues {
  private DriverValues() {}

  static ConsistencyLevel level(Consistency consistency) {
    return DefaultConsistencyLevel.valueOf(consistency.name());
  }

  static @Nullable Bytes bytesAt(Row row, int column) {
    ByteBuffer value = row.getBytesUnsafe(column);
    return value == null ? null : Bytes.wrap(value);
  }

  /** A copy, since after a timeout the driver may send it when the caller has reused the memory. */
  static @Nullable ByteBuffer toSend(@Nullable Bytes value) {
    return value == null ? null : value.copy().toBuffer();
  }

  /** For the columns of Cassandra's own tables, which are never null. */
  static String textAt(Row row, String column) {
    return requireNonNull(row.getString(column));
  }

  static Map<String, String> mapAt(Row row, String column) {
    return requireNonNull(row.getMap(column, String.class, String.class));
  }
}
