package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.type.ListType;
import com.datastax.oss.driver.api.core.type.MapType;
import com.datastax.oss.driver.api.core.type.SetType;
import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CollectionType.Kind;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Optional;

/** Cassandra's types as Heirloom's. One that Thrift clients never knew passes as raw bytes. */
final class ClusterTypes {
  private ClusterTypes() {}

  /** From its spelling in CQL, unless it is one that Heirloom lacks. */
  static Optional<DataType> named(String spelling) {
    try {
      return Optional.of(CqlParser.parseType(spelling));
    } catch (RequestException e) {
      return Optional.empty();
    }
  }

  /** From a result's metadata, which does not say what is frozen. */
  static DataType of(com.datastax.oss.driver.api.core.type.DataType type) {
    if (type instanceof ListType list) {
      return new CollectionType(Kind.LIST, List.of(of(list.getElementType())), false);
    }
    if (type instanceof SetType set) {
      return new CollectionType(Kind.SET, List.of(of(set.getElementType())), false);
    }
    if (type instanceof MapType map) {
      return new CollectionType(
          Kind.MAP, List.of(of(map.getKeyType()), of(map.getValueType())), false);
    }
    return named(type.asCql(/* includeFrozen= */ true, /* pretty= */ false))
        .orElse(ScalarType.BYTES);
  }
}
