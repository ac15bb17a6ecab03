package dev.heirloom.client;

import dev.heirloom.client.HeirloomException.Kind;
import dev.heirloom.type.Bytes;
import org.jspecify.annotations.Nullable;

/** A column family, reached through one client. Obtain it from {@link HeirloomClient#family}. */
public final class ColumnFamily {
  private final HeirloomClient client;
  private final FamilyDefinition definition;

  ColumnFamily(HeirloomClient client, FamilyDefinition definition) {
    this.client = client;
    this.definition = definition;
  }

  /** Its name and types. */
  public FamilyDefinition definition() {
    return definition;
  }

  /** The row with this key, or with a composite key of these parts; see {@link Values}. */
  public Row row(Object... key) {
    return new Row(this, Values.encodeParts(definition.keyType(), key), null);
  }

  /** The row with a key that was read from a server, and may predate the key's present type. */
  public Row storedRow(Bytes key) {
    return new Row(this, key, null);
  }

  /** All rows, in the order of their tokens. */
  public RowScan scan() {
    return new RowScan(this);
  }

  /** The settings that would open another connection to this family's keyspace. */
  public ConnectionSettings settings() {
    return client.settings().withKeyspace(definition.keyspace());
  }

  HeirloomClient client() {
    return client;
  }

  /** A call names only the family, so in another keyspace it could reach a namesake. */
  <T extends @Nullable Object> T call(ThriftCall<T> call) {
    return client.call(
        thrift -> {
          if (!definition.keyspace().equals(client.settings().keyspace())) {
            throw new HeirloomException(
                Kind.INVALID_REQUEST,
                "%s is in keyspace %s, which the client is not using"
                    .formatted(definition.name(), definition.keyspace()));
          }
          return call.on(thrift);
        });
  }
}
