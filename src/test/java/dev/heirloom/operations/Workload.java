package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.HeirloomException;

/** A fixed series of calls, whose effect after any number of them is known. */
abstract class Workload {
  private volatile int acknowledged;

  /** Makes call number {@code n}, counted from 1. */
  abstract void call(HeirloomClient client, int n);

  abstract Object expectedAfter(int calls);

  abstract Object observe(HeirloomClient client);

  int acknowledged() {
    return acknowledged;
  }

  /** Makes calls until the server goes away. */
  void run(HeirloomClient client) {
    try (client) {
      for (int n = acknowledged + 1; ; n++) {
        call(client, n);
        acknowledged = n;
      }
    } catch (HeirloomException e) {
      if (e.kind() != HeirloomException.Kind.CONNECTION) {
        throw e;
      }
    }
  }

  /** Every acknowledged call must be there, and of the one in flight all or nothing. */
  void verifyAfterKill(HeirloomClient client) {
    Object found = observe(client);
    if (found.equals(expectedAfter(acknowledged + 1))) {
      acknowledged = acknowledged + 1;
    }
    verify(found);
  }

  /** Exactly the acknowledged calls must be there. */
  void verifyAfterStop(HeirloomClient client) {
    verify(observe(client));
  }

  private void verify(Object found) {
    assertThat(found)
        .as("%s after %d calls", getClass().getSimpleName(), acknowledged)
        .isEqualTo(expectedAfter(acknowledged));
  }
}
