package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.parent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.model.Partitioner;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Seeded random scans under each partitioner, compared with Cassandra 2.2. */
class ScanComparisonTest {
  @Test
  void murmur3() throws Exception {
    compare(RealCassandra.shared(Release.V2_2), Partitioner.MURMUR3);
  }

  @ParameterizedTest
  @EnumSource(names = {"RANDOM", "BYTE_ORDERED"})
  void otherPartitioners(Partitioner partitioner) throws Exception {
    try (RealCassandra cassandra =
        RealCassandra.builder(Release.V2_2).set("partitioner", partitioner.className()).start()) {
      compare(cassandra, partitioner);
    }
  }

  private static void compare(RealCassandra cassandra, Partitioner partitioner) throws Exception {
    try (Twins twins =
        new Twins(
            cassandra,
            Heirloom.builder().partitioner(partitioner.name().replace("_", "")).start())) {
      twins.both.describe_partitioner();
      for (long seed = 1; seed <= 3; seed++) {
        scan(twins, new Dice(seed), partitioner);
      }
      assertThat(twins.answered()).isGreaterThan(300);
    }
  }

  /** Nothing is deleted, since Cassandra leaves open whether a deleted row is still listed. */
  private static void scan(Twins twins, Dice dice, Partitioner partitioner) throws TException {
    Names names = Names.any(dice);
    RandomFamily family = new RandomFamily(twins, dice, names, null, "BytesType", 20);
    for (int i = 0; i < 50; i++) {
      family.insert();
    }
    Supplier<ByteBuffer> keys = () -> dice.percent(30) ? EMPTY : family.key();
    Supplier<String> tokens = () -> partitioner.format(partitioner.tokenOf(Bytes.wrap(keys.get())));
    for (int i = 0; i < 60; i++) {
      KeyRange range = new KeyRange(dice.of(1, 3, 100));
      switch (dice.between(1, 3)) {
        case 1 -> range.setStart_key(keys.get()).setEnd_key(keys.get());
        case 2 -> range.setStart_key(keys.get()).setEnd_token(tokens.get());
        default -> range.setStart_token(tokens.get()).setEnd_token(tokens.get());
      }
      twins.both.get_range_slices(parent(family.table()), family.predicate(names), range, ONE);
      ByteBuffer from = range.isSetStart_key() && dice.percent(60) ? names.name() : EMPTY;
      twins.both.get_paged_slice(family.table(), range, from, ONE);
    }
  }
}
