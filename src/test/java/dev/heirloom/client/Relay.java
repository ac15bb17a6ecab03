package dev.heirloom.client;

import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.TimedOutException;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TMemoryInputTransport;

/** Passes calls to a server, and spoils one. It usually hangs up after that call ran. */
public final class Relay implements AutoCloseable {
  private final ConnectionSettings server;
  private final String method;
  private final byte[] lastWords;
  private final AtomicInteger callsLeft;
  private volatile boolean playsOverloaded;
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

  /** Refuses the first {@code batch_mutate} as an overloaded server does, without passing it on. */
  public static Relay overloaded(ConnectionSettings server) throws IOException {
    Relay relay = new Relay(server, "batch_mutate", 1);
    relay.playsOverloaded = true;
    return relay;
  }

  public ConnectionSettings settings() {
    return server.withAddress(listener.getInetAddress().getHostAddress(), listener.getLocalPort());
  }

  public boolean hasStruck() {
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
        boolean isChosen =
            new String(call, StandardCharsets.ISO_8859_1).startsWith(method, 8)
                && callsLeft.decrementAndGet() == 0;
        if (isChosen && playsOverloaded) {
          write(client, timedOut(call));
          continue;
        }
        write(upstream, call);
        byte[] answer = read(upstream);
        if (isChosen) {
          client.getOutputStream().write(lastWords);
          return;
        }
        write(client, answer);
      }
    } catch (IOException | TException closed) {
      // One side has finished.
    }
  }

  private static byte[] timedOut(byte[] call) throws TException {
    TMessage request = new TBinaryProtocol(new TMemoryInputTransport(call)).readMessageBegin();
    TMemoryBuffer answer = new TMemoryBuffer(0);
    TBinaryProtocol out = new TBinaryProtocol(answer);
    out.writeMessageBegin(new TMessage(request.name, TMessageType.REPLY, request.seqid));
    new Cassandra.batch_mutate_result().setTe(new TimedOutException()).write(out);
    return Arrays.copyOf(answer.getArray(), answer.length());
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
