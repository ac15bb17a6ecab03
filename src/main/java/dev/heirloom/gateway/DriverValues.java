package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Converts between the driver's values and Heirloom's. */
final class DriverValues {
  private static final Keyspace NO_TYPES = new Keyspace("", Replication.LOCAL);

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

  /** A type from its spelling in CQL, unless it is one that Heirloom lacks. */
  static Optional<DataType> typeNamed(String spelling, Keyspace keyspace) {
    try {
      return Optional.of(CqlParser.parseType(spelling, keyspace));
    } catch (RequestException | InvalidValueException e) {
      return Optional.empty();
    }
  }

  /** A type from a result's metadata. One that Heirloom lacks passes as raw bytes. */
  static DataType typeOf(com.datastax.oss.driver.api.core.type.DataType type) {
    if (type instanceof ListType list) {
      return new CollectionType(
          CollectionType.Kind.LIST, List.of(typeOf(list.getElementType())), false);
    }
    if (type instanceof SetType set) {
      return new CollectionType(
          CollectionType.Kind.SET, List.of(typeOf(set.getElementType())), false);
    }
    if (type instanceof MapType map) {
      return new CollectionType(
          CollectionType.Kind.MAP,
          List.of(typeOf(map.getKeyType()), typeOf(map.getValueType())),
          false);
    }
    if (type instanceof com.datastax.oss.driver.api.core.type.TupleType tuple) {
      return new TupleType(tuple.getComponentTypes().stream().map(DriverValues::typeOf).toList());
    }
    if (type instanceof UserDefinedType user) {
      return new UserType(
          requireNonNull(user.getKeyspace()).asInternal(),
          user.getName().asInternal(),
          user.getFieldNames().stream().map(CqlIdentifier::asInternal).toList(),
          user.getFieldTypes().stream().map(DriverValues::typeOf).toList(),
          true);
    }
    return typeNamed(type.asCql(/* includeFrozen= */ true, /* pretty= */ false), NO_TYPES)
        .orElse(ScalarType.BYTES);
  }
}
