package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.heirloom.model.Change;
import dev.heirloom.model.Selection;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One bad bit in a table file, while writes go on. */
class DamagedTableFileTest {
  private static final int ROWS = 300;
  private static final Bytes NAME = Bytes.ofUtf8("name");

  private final Random random = new Random(1);
  private TestStore test;
  private Table damaged;
  private Table other;
  private Path file;
  private byte[] soundBytes;
  private List<Integer> unreadable;

  @BeforeEach
  void damageATable(@TempDir Path directory) throws IOException {
    test = new TestStore(directory);
    damaged =
        test.create(Table.dense(TestStore.KEYSPACE, "damaged", ScalarType.UTF8, ScalarType.BYTES));
    other =
        test.create(Table.dense(TestStore.KEYSPACE, "other", ScalarType.UTF8, ScalarType.BYTES));
    IntStream.range(0, ROWS).forEach(row -> put(damaged, row, noise(1_000), 1));
    test.flush();
    file = directory.resolve(DirectoryImage.of(directory).named(".*sst").get(0));
    soundBytes = Files.readAllBytes(file);
    byte[] bytes = soundBytes.clone();
    bytes[bytes.length / 2] ^= 1;
    Files.write(file, bytes);
    test.restart();
    unreadable =
        IntStream.range(0, ROWS)
            .filter(row -> catchThrowable(() -> valueOf(damaged, row)) != null)
            .boxed()
            .toList();
    assertThat(unreadable).hasSizeBetween(1, ROWS / 10);
  }

  @AfterEach
  void close() {
    test.close();
  }

  @Test
  void writesGoOnAfterACompactionHasMetItAndAfterARestart() throws Exception {
    for (int round = 0; round < 50; round++) {
      put(other, round, NAME, 1);
      test.store.journal().flush();
      test.database.stopCompactingIfDamaged();
      if (round == 25) {
        assertThatThrownBy(test.store::compact).hasMessageContaining(file.getFileName().toString());
        test.restart();
      }
    }

    assertThat(test.rowKeys(other)).hasSize(50);
    assertThat(test.store.isWritable()).isTrue();
  }

  @Test
  void writesToRowsThatCannotBeReadAreKeptUntilTheyCan() throws IOException {
    IntStream.range(0, ROWS).forEach(row -> put(damaged, row, NAME, 2));
    test.restart();
    assertThatThrownBy(() -> valueOf(damaged, unreadable.get(0)))
        .hasMessageContaining(file.getFileName().toString());

    Files.write(file, soundBytes);
    test.restart();

    assertThat(IntStream.range(0, ROWS).mapToObj(row -> valueOf(damaged, row))).containsOnly(NAME);
    assertThat(test.problems()).isEmpty();
    assertThat(Fold.remainderIn(test.database).isEmpty()).isTrue();
  }

  @Test
  void onlyItsOwnTableRefusesWritesOnceTooManyAreKept() {
    put(damaged, unreadable.get(0), noise(5 << 20), 2);
    test.fold();

    assertThatThrownBy(() -> put(damaged, ROWS, NAME, 2))
        .hasMessageContainingAll("k.damaged", file.getFileName().toString());
    put(other, 0, NAME, 1);
    test.store.truncate(damaged);
    put(damaged, 0, NAME, 1);
    test.fold();
    assertThat(List.of(valueOf(other, 0), valueOf(damaged, 0))).containsOnly(NAME);
  }

  private void put(Table table, int row, Bytes value, long timestamp) {
    test.write(table, Bytes.ofInt(row), List.of(new Change.Put(NAME, value, timestamp, 0)));
  }

  private Bytes valueOf(Table table, int row) {
    return test.read(table, Bytes.ofInt(row), Selection.ALL).get(0).value();
  }

  private Bytes noise(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return Bytes.wrap(bytes);
  }
}
