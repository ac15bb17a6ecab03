package dev.heirloom.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RowWeightTest {
  private final AtomicLong now = new AtomicLong();
  private final RowWeight weight = new RowWeight(now::get);

  @Test
  void oneHugeValueShrinksPagesOnlyForAWhile() {
    weight.note(8 << 20);
    weight.note(100);
    assertThat(weight.firstPage(1_000)).isOne();

    now.set(Duration.ofMinutes(2).toNanos());

    assertThat(weight.firstPage(1_000)).isEqualTo(1_000);
  }

  @Test
  void aTableOfHeavyRowsIsNotForgottenWhileIdle() {
    weight.note(8 << 20);

    now.set(Duration.ofDays(1).toNanos());

    assertThat(weight.firstPage(1_000)).isOne();
  }
}
