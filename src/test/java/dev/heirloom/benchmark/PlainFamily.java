package dev.heirloom.benchmark;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;

import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnOrSuperColumn;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.Deletion;
import dev.heirloom.thrift.Mutation;
import dev.heirloom.thrift.SlicePredicate;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import org.apache.thrift.TException;

/** A new family on one connection, for cells of any shape. Every server gets the same noise. */
final class PlainFamily {
  private final Worker worker;
  private final String name;
  private final SplittableRandom random = new SplittableRandom(1);
  private long clock = Cells.TIMESTAMP;

  record Put(ByteBuffer key, Column cell) {}

  PlainFamily(Worker worker, String name, String comparator) throws TException {
    this.worker = worker;
    this.name = name;
    worker.thrift.system_add_column_family(
        new CfDef(Family.KEYSPACE, name).setComparator_type(comparator));
  }

  static ByteBuffer number(long value) {
    return ByteBuffer.allocate(Long.BYTES).putLong(0, value);
  }

  ByteBuffer anyNumberBelow(int limit) {
    return number(random.nextInt(limit));
  }

  ByteBuffer noise(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return ByteBuffer.wrap(bytes);
  }

  Put put(ByteBuffer key, ByteBuffer cellName, int valueBytes) {
    return new Put(key, new Column(cellName).setValue(noise(valueBytes)).setTimestamp(++clock));
  }

  void write(int count, int batchSize, IntFunction<Put> cells) throws TException {
    for (int first = 0; first < count; first += batchSize) {
      Map<ByteBuffer, Map<String, List<Mutation>>> batch = new HashMap<>();
      for (int i = first; i < Math.min(count, first + batchSize); i++) {
        Put put = cells.apply(i);
        batch
            .computeIfAbsent(put.key, key -> Map.of(name, new ArrayList<>()))
            .get(name)
            .add(
                new Mutation()
                    .setColumn_or_supercolumn(new ColumnOrSuperColumn().setColumn(put.cell)));
      }
      worker.thrift.batch_mutate(batch, ONE);
    }
  }

  /** Deletes some cells of a row, or with a null predicate all of it. */
  void delete(ByteBuffer key, SlicePredicate cells) throws TException {
    Mutation deletion =
        new Mutation().setDeletion(new Deletion().setTimestamp(++clock).setPredicate(cells));
    worker.thrift.batch_mutate(Map.of(key, Map.of(name, List.of(deletion))), ONE);
  }

  void expect(int count, ByteBuffer key, SlicePredicate cells) throws TException {
    int found = worker.thrift.get_slice(key, new ColumnParent(name), cells, ONE).size();
    WrongAnswerException.check(found == count, "the wrong number of cells");
  }

  /** Spares the next case this one's compactions. */
  void drop() throws TException {
    worker.thrift.system_drop_column_family(name);
  }
}
