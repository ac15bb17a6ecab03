package dev.heirloom.server.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.server.net.MemoryBudget.Lease;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class MemoryBudgetTest {
  private static final Duration LONG = Duration.ofMinutes(1);
  private static final Duration SHORT = Duration.ofMillis(150);

  private final CountDownLatch evicted = new CountDownLatch(1);

  @Test
  void aStalledHolderMakesWayOnlyWhenSomeoneWaits() throws Exception {
    MemoryBudget budget = new MemoryBudget(100, Duration.ZERO, LONG);
    Lease stalled = holding(budget, 80);
    stalled.beginTransit();
    holding(budget, 20).release();
    assertThat(evicted.getCount()).isOne();

    FutureTask<Boolean> honest = waitingFor(budget.lease(() -> {}), 50);
    evicted.await();
    stalled.release();

    assertThat(honest.get()).isTrue();
    assertThat(budget.used()).isEqualTo(50);
  }

  @Test
  void holdersThatAreWorkingOrMovingKeepTheirMemory() {
    MemoryBudget budget = new MemoryBudget(100, LONG, SHORT);
    holding(budget, 50);
    holding(budget, 50).beginTransit();

    assertThat(budget.lease(() -> {}).take(1)).isFalse();
    assertThat(evicted.getCount()).isOne();
    assertThat(budget.used()).isEqualTo(100);
  }

  @Test
  void aTrickleCountsAsAStall() throws Exception {
    MemoryBudget budget = new MemoryBudget(100, SHORT, LONG);
    Lease trickling = holding(budget, 100);
    trickling.beginTransit();
    FutureTask<Boolean> honest = waitingFor(budget.lease(() -> {}), 50);

    await()
        .pollInterval(Duration.ofMillis(10))
        .until(
            () -> {
              trickling.moved(1);
              return evicted.getCount() == 0;
            });
    trickling.release();

    assertThat(honest.get()).isTrue();
  }

  @Test
  void theNewestWaiterGoesFirst() throws Exception {
    MemoryBudget budget = new MemoryBudget(100, LONG, LONG);
    Lease holder = holding(budget, 100);
    FutureTask<Boolean> older = waitingFor(budget.lease(() -> {}), 100);
    Lease newest = budget.lease(() -> {});
    FutureTask<Boolean> newer = waitingFor(newest, 100);

    holder.release();

    assertThat(newer.get()).isTrue();
    assertThat(older).isNotDone();
    newest.release();
    assertThat(older.get()).isTrue();
  }

  @Test
  void holdersThatAllWantMoreDoNotDeadlock() throws Exception {
    MemoryBudget budget = new MemoryBudget(100, LONG, LONG);
    Lease first = holding(budget, 50);
    Lease second = holding(budget, 50);
    FutureTask<Boolean> firstGrows = waitingFor(first, 50);

    assertThat(second.take(50)).isTrue();
    assertThat(firstGrows).isNotDone();
    second.release();

    assertThat(firstGrows.get()).isTrue();
  }

  private Lease holding(MemoryBudget budget, long bytes) {
    Lease lease = budget.lease(evicted::countDown);
    assertThat(lease.take(bytes)).isTrue();
    return lease;
  }

  private static FutureTask<Boolean> waitingFor(Lease lease, long bytes) {
    FutureTask<Boolean> granted = new FutureTask<>(() -> lease.take(bytes));
    Thread thread = new Thread(granted);
    thread.start();
    await().until(() -> thread.getState() == Thread.State.TIMED_WAITING);
    return granted;
  }
}
