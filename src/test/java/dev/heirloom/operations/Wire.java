package dev.heirloom.operations;

import dev.heirloom.testing.ServerProcess;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TMemoryBuffer;
import org.apache.thrift.transport.TMemoryInputTransport;

/** A connection that sends whatever bytes it is given. */
final class Wire implements AutoCloseable {
  private static final int CALL = 0x80010001;

  private final Socket socket;
  private final DataInputStream input;

  /** The {@code send_} half of a generated call. */
  interface Sending {
    void with(Cassandra.Client client) throws TException;
  }

  Wire(int port) throws IOException {
    socket = new Socket(ServerProcess.HOST, port);
    socket.setSoTimeout((int) ServerProcess.PATIENCE.toMillis());
    input = new DataInputStream(socket.getInputStream());
  }

  /** The start of a message, to which arguments are to be appended. */
  static ByteSink call(String method) {
    return new ByteSink().putInt(CALL).putInt(method.length()).put(Bytes.ofUtf8(method)).putInt(0);
  }

  static Bytes message(Sending sending) throws TException {
    TMemoryBuffer buffer = new TMemoryBuffer(64);
    sending.with(new Cassandra.Client(new TBinaryProtocol(buffer)));
    return Bytes.wrap(buffer.getArray(), 0, buffer.length());
  }

  static Bytes frame(Bytes message) {
    return new ByteSink().putInt(message.length()).put(message).view();
  }

  Wire send(Bytes bytes) throws IOException {
    ByteBuffer buffer = bytes.toBuffer();
    socket.getOutputStream().write(buffer.array(), buffer.position(), buffer.remaining());
    return this;
  }

  Bytes receive() throws IOException {
    return Bytes.wrap(input.readNBytes(input.readInt()));
  }

  /** The next answer, for the {@code recv_} half of a generated call, whatever its number. */
  Cassandra.Client answer() throws IOException, TException {
    Bytes message = receive();
    ByteSink renumbered = new ByteSink().put(message);
    renumbered.setInt(2 * Integer.BYTES + message.getInt(Integer.BYTES), 0);
    return new Cassandra.Client(
        new TBinaryProtocol(new TMemoryInputTransport(renumbered.toArray())));
  }

  /** Waits until the server says something or closes the connection. */
  boolean isClosedByServer() throws IOException {
    try {
      return input.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  /** How the server's log names this connection. */
  String name() {
    return ServerProcess.HOST + ":" + socket.getLocalPort();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
