package dev.heirloom.shell.classic;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.shell.classic.DataParser.CellPath;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CounterColumn;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.OptionalInt;

/** {@code set}, {@code del}, {@code incr} and {@code decr}. */
final class WriteCommands {
  enum Direction {
    UP,
    DOWN
  }

  private final ShellSession session;
  private final HeirloomClient client;
  private final EncodedPath target;
  private final ByteBuffer key;
  private final ConsistencyLevel level;

  WriteCommands(ShellSession session, CellPath path) {
    this.session = session;
    this.client = session.client();
    this.target = EncodedPath.of(path, session.catalog());
    this.key = target.key().toBuffer();
    this.level = client.consistency();
  }

  void set(Operand value, OptionalInt ttl) {
    AssumedTypes family = target.family();
    if (family.definition().isCounter()) {
      throw new ShellException(family.name() + " holds counters; change them with incr and decr");
    }
    Bytes name = target.requiredCellName();
    Column column =
        new Column(name.toBuffer())
            .setValue(value.toBytes(family.valueType(name)).toBuffer())
            .setTimestamp(client.nextTimestamp());
    ttl.ifPresent(column::setTtl);
    client.run(thrift -> thrift.insert(key, target.parent(), column, level));
    if (value instanceof Operand.Call call) {
      family.remember(name, call.function().type());
    }
    session.print("Value inserted.");
  }

  void add(Direction direction, long amount) {
    boolean isUp = direction == Direction.UP;
    CounterColumn counter =
        new CounterColumn(target.requiredCellName().toBuffer(), isUp ? amount : -amount);
    client.run(thrift -> thrift.add(key, target.parent(), counter, level));
    session.print(isUp ? "Value incremented." : "Value decremented.");
  }

  void delete() {
    if (target.family().definition().isCounter()) {
      client.run(thrift -> thrift.remove_counter(key, target.columnPath(), level));
    } else {
      client.run(thrift -> thrift.remove(key, target.columnPath(), client.nextTimestamp(), level));
    }
    boolean isRow = target.superColumn().isEmpty() && target.cellName().isEmpty();
    session.print(isRow ? "row removed." : "cell removed.");
  }
}
