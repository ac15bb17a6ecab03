package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.thrift.CounterSuperColumn;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.thrift.SuperColumn;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Changes to one family that go out in one call. */
public final class WriteBatch implements CellBatch {
  static final int FULL_BYTES = 128 << 10;

  /** About what Thrift adds to a cell on the wire. */
  static final int CELL_OVERHEAD = 40;

  private final FamilyDefinition family;
  private final List<LiveCell> added = new ArrayList<>();
  private final List<LiveCell> removed = new ArrayList<>();
  private int bytes;

  public WriteBatch(FamilyDefinition family) {
    this.family = family;
  }

  /** Adds a write whose TTL starts when it is sent. A TTL of 0 is none. */
  public void add(Address address, Bytes value, long timestamp, int ttl) {
    add(new LiveCell(address, value, timestamp, Expiry.afterWrite(ttl)));
  }

  @Override
  public void add(LiveCell cell) {
    added.add(cell);
    bytes += cell.address().length() + cell.value().length() + CELL_OVERHEAD;
  }

  @Override
  public void remove(LiveCell cell) {
    removed.add(cell);
    bytes += cell.address().length() + cell.value().length() + CELL_OVERHEAD;
  }

  @Override
  public boolean isFull() {
    return bytes >= FULL_BYTES;
  }

  @Override
  public int size() {
    return added.size();
  }

  @Override
  public void send(CqlSession session) {
    send(session.client());
  }

  public void send(HeirloomClient client) {
    if (added.isEmpty() && removed.isEmpty()) {
      return;
    }
    Runnable call =
        () -> client.run(thrift -> thrift.batch_mutate(mutations(), client.consistency()));
    if (family.isCounter()) {
      call.run();
    } else {
      Retries.run(call);
    }
  }

  /** Made anew for each attempt, so that a TTL is the time left then. */
  private Map<ByteBuffer, Map<String, List<Mutation>>> mutations() {
    Map<Bytes, List<Mutation>> rows = new HashMap<>();
    for (LiveCell cell : added) {
      ColumnOrSuperColumn column =
          family.isCounter()
              ? counter(cell.address(), cell.value())
              : column(cell.address(), cell.value(), cell.timestamp(), cell.expiry().ttlToWrite());
      rows.computeIfAbsent(cell.key(), key -> new ArrayList<>())
          .add(new Mutation().setColumn_or_supercolumn(column));
    }
    for (LiveCell cell : removed) {
      rows.computeIfAbsent(cell.key(), key -> new ArrayList<>())
          .add(new Mutation().setDeletion(deletion(cell)));
    }
    Map<ByteBuffer, Map<String, List<Mutation>>> mutations = new HashMap<>();
    rows.forEach((key, changes) -> mutations.put(key.toBuffer(), Map.of(family.name(), changes)));
    return mutations;
  }

  private Deletion deletion(LiveCell cell) {
    Address address = cell.address();
    Deletion deletion =
        new Deletion()
            .setPredicate(new SlicePredicate().setColumn_names(List.of(address.name().toBuffer())));
    if (address.superColumn() != null) {
      deletion.setSuper_column(address.superColumn().toBuffer());
    }
    return family.isCounter() ? deletion : deletion.setTimestamp(cell.timestamp());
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
