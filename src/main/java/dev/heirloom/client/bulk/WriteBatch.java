package dev.heirloom.client.bulk;

import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CounterSuperColumn;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes to one family that go out in one call. */
public final class WriteBatch {
  private static final int FULL_BYTES = 128 << 10;

  /** About what Thrift adds to a cell on the wire. */
  private static final int CELL_OVERHEAD = 40;

  /** Where a cell is in its family. */
  public record Address(Bytes key, @Nullable Bytes superColumn, Bytes name) {
    public int length() {
      return key.length() + (superColumn == null ? 0 : superColumn.length()) + name.length();
    }
  }

  private final FamilyDefinition family;
  private final Map<Bytes, List<Mutation>> rows = new HashMap<>();
  private int bytes;
  private int size;

  public WriteBatch(FamilyDefinition family) {
    this.family = family;
  }

  /**
   * Adds a write. In a counter family the value is the amount to add, and the timestamp and TTL
   * play no part. A TTL of 0 is none.
   */
  public void add(Address address, Bytes value, long timestamp, int ttl) {
    ColumnOrSuperColumn cell =
        family.isCounter() ? counter(address, value) : column(address, value, timestamp, ttl);
    rows.computeIfAbsent(address.key(), key -> new ArrayList<>())
        .add(new Mutation().setColumn_or_supercolumn(cell));
    bytes += address.length() + value.length() + CELL_OVERHEAD;
    size++;
  }

  public boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  public int size() {
    return size;
  }

  /** Sends the writes. Only counter additions are not retried, since they could count twice. */
  public void send(HeirloomClient client) {
    if (size == 0) {
      return;
    }
    Map<ByteBuffer, Map<String, List<Mutation>>> mutations = new HashMap<>();
    rows.forEach((key, cells) -> mutations.put(key.toBuffer(), Map.of(family.name(), cells)));
    Runnable call =
        () -> client.run(thrift -> thrift.batch_mutate(mutations, client.consistency()));
    if (family.isCounter()) {
      call.run();
    } else {
      Retries.run(call);
    }
  }

  private static ColumnOrSuperColumn column(Address address, Bytes value, long timestamp, int ttl) {
    Column column =
        new Column(address.name().toBuffer()).setValue(value.toBuffer()).setTimestamp(timestamp);
    if (ttl > 0) {
      column.setTtl(ttl);
    }
    Bytes parent = address.superColumn();
    return parent == null
        ? new ColumnOrSuperColumn().setColumn(column)
        : new ColumnOrSuperColumn()
            .setSuper_column(new SuperColumn(parent.toBuffer(), List.of(column)));
  }

  private static ColumnOrSuperColumn counter(Address address, Bytes amount) {
    CounterColumn counter = new CounterColumn(address.name().toBuffer(), amount.getLong(0));
    Bytes parent = address.superColumn();
    return parent == null
        ? new ColumnOrSuperColumn().setCounter_column(counter)
        : new ColumnOrSuperColumn()
            .setCounter_super_column(new CounterSuperColumn(parent.toBuffer(), List.of(counter)));
  }
}
