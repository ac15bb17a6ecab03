package dev.heirloom.migrate.sstable;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import dev.heirloom.migrate.importing.Sample;
import dev.heirloom.model.Layout;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seeded damage to real files. The property {@code import.rounds} sets how much. */
class SstableFuzzTest {
  private static final int ROUNDS = Integer.getInteger("import.rounds", 150);
  private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

  @TempDir Path scratch;

  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @CsvSource({
    "1.0.12, Dynamic, DENSE, false",
    "1.1.12, Reversed, DENSE, false",
    "1.2.19, Composite, DENSE, true",
    "2.0.17, Super, SUPER, true",
    "2.1.22, Dynamic, DENSE, false",
    "2.2.19, rich, CQL, true",
    "3.11.19, Dynamic, DENSE, false",
    "3.11.19, Reversed, DENSE, false",
    "3.11.19, Composite, DENSE, true",
    "3.11.19, Static, STATIC, false"
  })
  void checksumsLetNoDamageThrough(String sample, String table, Layout layout, boolean composite)
      throws IOException {
    Path data = Sample.unpack(sample, scratch).files(table, "Data.db").get(0);
    CellShape shape = new CellShape(layout, composite, Set.of());
    List<Object> whole = new ArrayList<>();
    assertThat(read(data, shape, whole)).isTrue();

    int refusals = 0;
    for (Path part : List.of(data, Damage.sibling(data, "CompressionInfo.db"))) {
      byte[] original = Files.exists(part) ? Files.readAllBytes(part) : null;
      for (int round = 0; original != null && round < ROUNDS; round++) {
        Files.write(part, Damage.spoil(original, random));
        List<Object> seen = new ArrayList<>();
        boolean ended = read(data, shape, seen);
        refusals += ended ? 0 : 1;
        assertThat(seen.equals(ended ? whole : whole.subList(0, seen.size())))
            .as("%s, round %d", part, round)
            .isTrue();
        Files.write(part, original);
      }
    }
    assertThat(refusals).isGreaterThan(ROUNDS / 2);
  }

  @ParameterizedTest
  @CsvSource({
    "1.0.12, SuperCounters, SUPER, true",
    "1.2.19, rich, CQL, true",
    "2.2.19, rich, CQL, true",
    "3.11.19, rich, CQL, true",
    "3.11.19, Composite, DENSE, true",
    "3.11.19, Static, STATIC, false",
    "3.11.19, SuperCounters, SUPER, true"
  })
  void withoutChecksumsNoLengthIsTrusted(
      String sample, String table, Layout layout, boolean composite) throws IOException {
    Path data = Sample.unpack(sample, scratch).files(table, "Data.db").get(0);
    Damage.removeChecksums(data);
    CellShape shape =
        new CellShape(layout, composite, Set.of(Bytes.ofUtf8("loose"), Bytes.ofUtf8("shed")));
    assertThat(read(data, shape, new ArrayList<>())).isTrue();

    int refusals = 0;
    for (Path part : List.of(data, Damage.sibling(data, "Statistics.db"))) {
      byte[] original = Files.readAllBytes(part);
      for (int round = 0; round < ROUNDS; round++) {
        Files.write(part, Damage.spoil(original, random));
        long before = THREADS.getCurrentThreadAllocatedBytes();
        refusals += read(data, shape, new ArrayList<>()) ? 0 : 1;
        assertThat(THREADS.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
      }
      Files.write(part, original);
    }
    assertThat(refusals).isGreaterThan(ROUNDS / 5);
  }

  /** Whether the file could be read to its end. Any failure but a refusal fails the test. */
  private static boolean read(Path data, CellShape shape, List<Object> seen) throws IOException {
    Atom.Sink sink =
        new Atom.Sink() {
          @Override
          public void startRow(Bytes key) {
            seen.add(key);
          }

          @Override
          public void add(Atom atom) throws IOException {
            if (atom instanceof Atom.Counter counter) {
              CounterShards.parse(counter.context());
            }
            seen.add(atom);
          }
        };
    try {
      Sstable.open(data).read(shape, sink, bytes -> {});
      return true;
    } catch (UnreadableFileException e) {
      return false;
    }
  }
}
