package dev.heirloom.nativeapi;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.internal.core.protocol.ByteBufPrimitiveCodec;
import com.datastax.oss.protocol.internal.Compressor;
import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.FrameCodec;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Execute;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.request.query.QueryOptions;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Result;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** A connection that sends exactly the frames it is told to, in the Java driver's encoding. */
final class FrameClient implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 60_000;

  private static final FrameCodec<ByteBuf> CODEC =
      FrameCodec.defaultClient(
          new ByteBufPrimitiveCodec(new UnpooledByteBufAllocator(false)), Compressor.none());

  final Socket socket;
  private final DataInputStream input;
  private final int version;

  FrameClient(Socket socket, int version) throws IOException {
    this.socket = socket;
    this.input = new DataInputStream(socket.getInputStream());
    this.version = version;
    socket.setTcpNoDelay(true);
    socket.setSoTimeout(PATIENCE_MILLIS);
  }

  FrameClient(InetSocketAddress address, int version) throws IOException {
    this(new Socket(address.getAddress(), address.getPort()), version);
  }

  static FrameClient started(InetSocketAddress address) throws IOException {
    return new FrameClient(address, 4).start();
  }

  FrameClient start() throws IOException {
    ask(new Startup(), Ready.class);
    return this;
  }

  static byte[] encode(int version, int stream, Message message) {
    ByteBuf frame =
        CODEC.encode(Frame.forRequest(version, stream, false, Frame.NO_PAYLOAD, message));
    byte[] bytes = ByteBufUtil.getBytes(frame);
    frame.release();
    return bytes;
  }

  /** A frame of version 4 with any flags, opcode and body. */
  static byte[] frame(int flags, int opcode, Bytes body) {
    ByteSink frame = new ByteSink().putByte(4).putByte(flags).putShort(0).putByte(opcode);
    return frame.putInt(body.length()).put(body).toArray();
  }

  /** Options at the level ONE, with these values. */
  static QueryOptions values(ByteBuffer... values) {
    return options(Arrays.asList(values), Map.of(), -1, null, Long.MIN_VALUE);
  }

  static QueryOptions options(
      List<ByteBuffer> values,
      Map<String, ByteBuffer> named,
      int pageSize,
      ByteBuffer pagingState,
      long timestamp) {
    return new QueryOptions(
        1, values, named, false, pageSize, pagingState, 8, timestamp, null, Integer.MIN_VALUE);
  }

  static ByteBuffer number(int value) {
    return Bytes.ofInt(value).toBuffer();
  }

  static Execute execute(Prepared statement, ByteBuffer... values) {
    return new Execute(statement.preparedQueryId, values(values));
  }

  void send(byte[] bytes) throws IOException {
    socket.getOutputStream().write(bytes);
  }

  /** Sends the messages in one write, on consecutive streams. */
  void send(int firstStream, Message... messages) throws IOException {
    ByteSink all = new ByteSink();
    for (int i = 0; i < messages.length; i++) {
      all.put(Bytes.wrap(encode(version, firstStream + i, messages[i])));
    }
    send(all.toArray());
  }

  Frame receive() throws IOException {
    byte[] header = new byte[9];
    input.readFully(header);
    byte[] body = input.readNBytes(Bytes.wrap(header).getInt(5));
    ByteBuf frame = Unpooled.wrappedBuffer(header, body);
    Frame decoded = CODEC.decode(frame);
    assertThat(frame.readableBytes()).as("bytes after the message").isZero();
    return decoded;
  }

  <T extends Message> T receive(Class<T> type) throws IOException {
    Message message = receive().message;
    assertThat(message).isInstanceOf(type);
    return type.cast(message);
  }

  <T extends Message> T ask(Message request, Class<T> type) throws IOException {
    send(0, request);
    return receive(type);
  }

  void run(String... statements) throws IOException {
    for (String statement : statements) {
      ask(new Query(statement), Result.class);
    }
  }

  Prepared prepare(String statement) throws IOException {
    return ask(new Prepare(statement), Prepared.class);
  }

  List<List<ByteBuffer>> rows(String statement) throws IOException {
    return List.copyOf(ask(new Query(statement), Rows.class).getData());
  }

  Error refusal(String statement) throws IOException {
    return ask(new Query(statement), Error.class);
  }

  boolean isClosedByServer() throws IOException {
    try {
      return input.read() < 0;
    } catch (SocketException reset) {
      return true;
    }
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
