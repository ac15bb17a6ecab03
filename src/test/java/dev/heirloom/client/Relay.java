package dev.heirloom.client;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes calls to a server, and hangs up once: after a chosen call ran, before its answer. */
public final class Relay implements AutoCloseable {
  private final ConnectionSettings server;
  private final String method;
  private final byte[] lastWords;
  private final AtomicInteger callsLeft;
  private final ServerSocket listener = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());

  /** Loses the answer to the {@code nth} call of a method. */
  public Relay(ConnectionSettings server, String method, int nth) throws IOException {
    this(server, method, nth, new byte[0]);
  }

  /** Sends these bytes in place of that answer. */
  Relay(ConnectionSettings server, String method, int nth, byte[] lastWords) throws IOException {
    this.lastWords = lastWords;
    this.server = server;
    this.method = method;
    callsLeft = new AtomicInteger(nth);
    new Thread(this::acceptAndRelay).start();
  }

  public ConnectionSettings settings() {
    return server.withAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
  }

  public boolean hasHungUp() {
    return callsLeft.get() <= 0;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }

  private void acceptAndRelay() {
    try (Socket client = listener.accept();
        Socket upstream = new Socket(server.host(), server.port())) {
      new Thread(this::acceptAndRelay).start();
      while (true) {
        byte[] call = read(client);
        write(upstream, call);
        byte[] answer = read(upstream);
        if (new String(call, StandardCharsets.ISO_8859_1).startsWith(method, 8)
            && callsLeft.decrementAndGet() == 0) {
          client.getOutputStream().write(lastWords);
          return;
        }
        write(client, answer);
      }
    } catch (IOException closed) {
      // One side has finished.
    }
  }

  private static byte[] read(Socket socket) throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    return in.readNBytes(in.readInt());
  }

  private static void write(Socket socket, byte[] frame) throws IOException {
    socket.setTcpNoDelay(true);
    DataOutputStream out = new DataOutputStream(socket.getOutputStream());
    out.writeInt(frame.length);
    out.write(frame);
  }
}
