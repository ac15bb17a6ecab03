package dev.heirloom;

import static org.awaitility.Awaitility.await;

import dev.heirloom.rocks.RocksStore;
import java.time.Duration;

/** Checks that a server's calls have closed what they opened. */
public final class OpenCursors {
  private OpenCursors() {}

  /** Background work opens cursors too, so this waits for a moment at which there are none. */
  public static void assertNone(Heirloom heirloom) {
    RocksStore store = (RocksStore) heirloom.server.backend().store();
    await("no open cursor")
        .atMost(Duration.ofMinutes(1))
        .pollDelay(Duration.ZERO)
        .pollInSameThread()
        .until(() -> store.openCursors() == 0);
  }
}
