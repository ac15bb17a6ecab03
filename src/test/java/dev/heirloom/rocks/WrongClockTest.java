package dev.heirloom.rocks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Change;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Rows;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WrongClockTest {
  private static final long YEAR = Duration.ofDays(365).toSeconds();
  private static final int MONTH = (int) Duration.ofDays(30).toSeconds();
  private static final int TICK = Housekeeping.SECONDS_BETWEEN;

  private TestStore test;
  private Table table;

  @BeforeEach
  void open(@TempDir Path directory) throws IOException {
    test = new TestStore(directory);
    table = test.create(Table.dense(TestStore.KEYSPACE, "t", ScalarType.UTF8, ScalarType.UTF8));
  }

  @AfterEach
  void close() {
    test.close();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aConditionalWriteTakesEffectAfterAFastClock(boolean killed) throws IOException {
    test.advance(300);
    rows()
        .cas(
            "r",
            Rows.NO_ROW,
            rows().put("a", "fast", 0),
            rows().put("b", "fast", 0),
            rows().put("c", "fast", 0),
            rows().delete("d", 0),
            new Change.DeleteSlice(rows().slice("m", "z"), 0));
    test.advance(-300);
    if (killed) {
      test.kill();
    } else {
      test.restart();
    }

    for (Change change :
        List.of(
            rows().delete("b", 0),
            new Change.DeleteSlice(rows().slice("c", "cz"), -1),
            rows().put("d", "new", 0),
            rows().put("n", "new", 0),
            rows().put("a", "a", 0))) {
      assertThat(rows().cas("r", rows().expecting("a=fast"), change).applied()).isTrue();
    }

    assertThat(rows().read("r")).containsExactly("a=a", "d=new", "n=new");
  }

  @Test
  void aConditionalWriteKeepsToTheClockBesideACellFromTheFuture() {
    rows().write("r", rows().put("other", "x", Long.MAX_VALUE - 1));

    rows().cas("r", rows().expecting("other=x"), rows().put("a", "y", 0));

    assertThat(rows().cells("r", rows().names("a")).get(0).timestamp() / 1_000_000)
        .isEqualTo(test.now());
  }

  @Test
  void aCounterGoesOnAfterAFastClock() throws IOException {
    Table counters =
        test.create(
            Table.dense(TestStore.KEYSPACE, "c", ScalarType.UTF8, ScalarType.COUNTER)
                .withTypes(ScalarType.UTF8, ScalarType.UTF8, ScalarType.COUNTER));
    test.advance(YEAR);
    test.write(counters, Bytes.ofUtf8("r"), List.of(new Change.Increment(Bytes.ofUtf8("n"), 5)));
    test.advance(-YEAR);
    test.restart();

    test.write(counters, Bytes.ofUtf8("r"), List.of(new Change.Increment(Bytes.ofUtf8("n"), 2)));

    assertThat(new Rows(test.store, counters).read("r")).containsExactly("n=7");
  }

  @Test
  void aClockThatIsAYearAheadForHoursPurgesNothing() throws IOException {
    rows().write("r", rows().put("a", "x", 1, MONTH), rows().delete("d", 5));
    pass(TICK);

    test.advance(YEAR);
    pass(3_600);
    test.restart();
    pass(3_600);
    test.advance(-YEAR);
    pass(TICK);

    rows().write("r", rows().put("d", "late", 4));
    assertThat(rows().read("r")).containsExactly("a=x");
  }

  @ParameterizedTest
  @ValueSource(longs = {600, 365 * 86_400})
  void aJumpIsBelievedOnceItHasLastedAsLongAsItIsLargeOrADay(long jump) {
    rows().write("r", rows().put("a", "x", 1, (int) jump));
    test.advance(jump);

    pass(Math.min(jump, 86_400) - 2 * TICK);
    assertThat(test.store.check().cells()).isOne();
    pass(3 * TICK);
    assertThat(test.store.check().cells()).isZero();
  }

  @Test
  void stampsRiseAcrossASmallStepBackAndFollowALargeOne() {
    AtomicLong second = new AtomicLong(1_000 + YEAR);
    Timestamps clock = new Timestamps(() -> Instant.ofEpochSecond(second.get()));
    long ahead = clock.next();

    second.addAndGet(-30);
    assertThat(clock.next()).isEqualTo(ahead + 1);
    second.set(1_000);
    assertThat(List.of(clock.next(), clock.next())).containsExactly(1_000_000_000L, 1_000_000_001L);
  }

  /** Lets time go by as the background threads see it, and then has them sweep. */
  private void pass(long seconds) {
    for (long passed = 0; passed < seconds; passed += TICK) {
      test.advance(TICK);
      test.store.purgeClock().tick(TICK);
    }
    test.store.sweep(test.store.purgeClock().now());
  }

  private Rows rows() {
    return new Rows(test.store, table.withTypes(ScalarType.UTF8, ScalarType.UTF8, ScalarType.UTF8));
  }
}
