package dev.heirloom.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Ports on loopback, for servers that must be told theirs in advance. */
public final class Ports {
  /** The range ends below the ports that Linux, macOS and Windows hand out by themselves. */
  private static final int FIRST = 20_000;

  private static final int COUNT = 12_000;

  /** Builds that run side by side start far apart. */
  private static final AtomicLong NEXT = new AtomicLong(ProcessHandle.current().pid() * 499);

  private Ports() {}

  /**
   * A port that nothing listens on, and that stays free until the caller uses it. One from the
   * kernel would not: it may be given out again meanwhile, to this method or to any socket.
   */
  public static int free() {
    return IntStream.generate(() -> FIRST + (int) (NEXT.getAndIncrement() % COUNT))
        .limit(COUNT)
        .filter(Ports::canBind)
        .findFirst()
        .orElseThrow();
  }

  private static boolean canBind(int port) {
    try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
      return true;
    } catch (IOException e) {
      return false;
    }
  }

  /** Waits until a process that was just started listens, and fails at once if it ends. */
  public static void awaitListener(Process process, String host, int port) {
    await()
        .atMost(Duration.ofMinutes(5))
        .pollInterval(Duration.ofMillis(20))
        .failFast("The server's process ended", () -> !process.isAlive())
        .until(() -> isListening(host, port));
  }

  /** Whether something accepts connections there. */
  public static boolean isListening(String host, int port) {
    try (Socket socket = new Socket(host, port)) {
      // With nobody listening, the kernel may connect a socket to itself.
      return socket.getLocalPort() != port;
    } catch (IOException e) {
      return false;
    }
  }
}
