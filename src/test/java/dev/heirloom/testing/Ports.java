package dev.heirloom.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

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
