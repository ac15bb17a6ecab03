package dev.heirloom.testing;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;

/** Ports on loopback, for servers that run in another process. */
public final class Ports {
  private Ports() {}

  /** A port that nothing listens on now. */
  public static int free() {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
