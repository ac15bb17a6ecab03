package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EMPTY;
import static dev.heirloom.thriftapi.Structs.parent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.heirloom.model.Partitioner;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import dev.heirloom.thrift.KeyRange;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Seeded random scans under each partitioner, compared with Cassandra 2.2. */
@ParameterizedClass
@MethodSource(Candidate.WITH_COMPACT)
class ScanComparisonTest {
  @Parameter Candidate candidate;

  @Test
  void murmur3() throws Exception {
    try (Twins twins = new Twins(candidate)) {
      compare(twins, Partitioner.MURMUR3);
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"RANDOM", "BYTE_ORDERED"})
  void otherPartitioners(Partitioner partitioner) throws Exception {
    assumeFalse(
        candidate.behind() != null && !TestGateway.isRequested(),
        "A gateway's node for each partitioner is started only on request");
    try (RealCassandra cassandra = node(Release.V2_2, partitioner);
        RealCassandra behind =
            candidate.behind() == null ? null : node(candidate.behind(), partitioner);
        Twins twins = new Twins(cassandra, candidate, behind, partitioner)) {
      compare(twins, partitioner);
    }
  }

  private static RealCassandra node(Release release, Partitioner partitioner) {
    return RealCassandra.builder(release).set("partitioner", partitioner.className()).start();
  }

  private static void compare(Twins twins, Partitioner partitioner) throws TException {
    twins.both.describe_partitioner();
    for (long seed = 1; seed <= 3; seed++) {
      scan(twins, new Dice(seed), partitioner);
    }
    assertThat(twins.answered()).isGreaterThan(300);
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
