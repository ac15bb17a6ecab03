package dev.heirloom.nativeapi;

import static dev.heirloom.nativeapi.NativeError.protocol;
import static dev.heirloom.server.net.FrameReader.OWN_BUFFER_BYTES;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.Limits;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.FrameReader;
import dev.heirloom.server.net.FrameWriter;
import dev.heirloom.server.net.MemoryBudget;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;

/** Cuts one connection's input into checked frames, on one thread at a time. */
final class NativeFraming {
  /** The limit of a request before login, when nothing large is sent. */
  private static final int OPENING_BYTES = OWN_BUFFER_BYTES;

  /** No LZ4 block unpacks to more than this many times its size. */
  private static final long LZ4_RATIO = 255;

  private static final int TLS_HANDSHAKE = 0x16;

  private final Connection connection;
  private final NativeSession session;
  private final int frameLimit;
  private final FrameReader input;
  private final FrameWriter output;

  /** That of the first frame, which all others must have too. */
  private int version;

  /** What is left of a body that was refused. */
  private int unread;

  NativeFraming(Connection connection, NativeSession session, Limits limits) throws IOException {
    this.connection = connection;
    this.session = session;
    this.frameLimit = limits.frameBytes();
    this.input = connection.newReader();
    this.output = connection.newWriter(connection.newLease(), 0);
  }

  /** Whether the next frame can be read without waiting for the client. */
  boolean hasFrame() {
    return unread == 0 && Header.startsWholeFrame(input.buffered());
  }

  /** Waits for the first byte of the next frame. */
  void awaitFrame() throws IOException {
    input.skip(unread);
    unread = 0;
    input.await(1);
  }

  /** Sends frames that took no memory from the budget. Any thread may. */
  void send(ByteSink frames) throws IOException {
    if (frames.size() > 0) {
      output.send(frames);
    }
  }

  /** A header whose version, opcode and length are sound. Any other ends the connection. */
  Header nextHeader() throws IOException {
    int first = input.await(1).get(0) & 0xff;
    if (version == 0) {
      checkProtocol(first);
    }
    Header header = Header.read(input.await(Header.size(first)));
    input.skip(Header.size(first));
    if (version == 0) {
      negotiate(header);
    }
    if (header.version() != version) {
      throw fatal(
          header,
          "Invalid message version. Got %d but previous messages on this connection had version %d"
              .formatted(header.version(), version));
    }
    if (Opcode.of(header.opcode()) == null) {
      throw fatal(header, "Unknown opcode " + header.opcode() + " of a request");
    }
    if (header.length() < 0 || (header.length() > OPENING_BYTES && !session.isReady())) {
      throw fatal(header, "Invalid frame length " + header.length());
    }
    unread = header.length();
    return header;
  }

  private static void checkProtocol(int firstByte) throws ProtocolException {
    if (firstByte == 0) {
      throw new ProtocolException("it seems to speak Thrift, and this is the port for CQL drivers");
    }
    if (firstByte == TLS_HANDSHAKE) {
      throw new ProtocolException(
          "it starts TLS where none is expected; give the server a --keystore, or turn TLS off in"
              + " the client");
    }
  }

  private void negotiate(Header header) throws IOException {
    int asked = header.version();
    if (asked >= Header.OLDEST_VERSION && asked <= Header.NEWEST_VERSION) {
      version = asked;
      return;
    }
    version = Math.min(asked, Header.NEWEST_VERSION);
    // Drivers look for these very words, and then try an older version.
    ProtocolException refusal =
        fatal(
            header,
            "Invalid or unsupported protocol version (%d); the lowest supported version is %d and the greatest is %d"
                .formatted(asked, Header.OLDEST_VERSION, Header.NEWEST_VERSION));
    boolean stepsDown = asked > Header.NEWEST_VERSION && Opcode.of(header.opcode()) != null;
    throw stepsDown ? new EOFException() : refusal;
  }

  /** Tells the client of a fault after which the start of its next frame is unknown. */
  private ProtocolException fatal(Header header, String message) throws IOException {
    Response response = new Response(new ByteSink(), version, header.stream());
    protocol(message).write(response);
    send(response.finish());
    return new ProtocolException(message);
  }

  /**
   * The body that follows a header, unpacked and in memory of its own. If this throws {@link
   * RequestException} or {@link NativeError}, the connection is still usable.
   */
  Bytes body(Header header, MemoryBudget.Lease lease) throws IOException {
    int length = header.length();
    if (length > frameLimit) {
      throw refuse(FrameReader.tooLarge(length, frameLimit));
    }
    if (!input.makeRoomToRead(length, lease)) {
      throw refuse(MemoryBudget.busy());
    }
    Bytes body = input.read(length, lease);
    unread = 0;
    if (header.isCompressed() && length > 0) {
      body = unpack(body, lease);
    } else if (length <= OWN_BUFFER_BYTES) {
      body = body.copy();
    }
    if (!FrameReader.makeRoomToDecode(body.length(), lease)) {
      throw refuse(MemoryBudget.busy());
    }
    return body;
  }

  private Bytes unpack(Bytes packed, MemoryBudget.Lease lease) {
    if (!session.isCompressed()) {
      throw protocol("The frame is compressed, but STARTUP chose no compression");
    }
    int length = new BodyReader(packed).signedInt();
    int blockLength = packed.length() - Integer.BYTES;
    if (length < 0
        || length > LZ4_RATIO * blockLength
        || (length > OPENING_BYTES && !session.isReady())) {
      throw protocol("Invalid length " + length + " of a compressed frame's contents");
    }
    if (length > frameLimit) {
      throw refuse(FrameReader.tooLarge(length, frameLimit));
    }
    if (length > OWN_BUFFER_BYTES) {
      lease.require(length);
    }
    byte[] plain = new byte[length];
    try {
      int unpacked =
          LZ4Factory.safeInstance()
              .safeDecompressor()
              .decompress(
                  packed.toBuffer().slice(),
                  Integer.BYTES,
                  blockLength,
                  ByteBuffer.wrap(plain),
                  0,
                  length);
      if (unpacked != length) {
        throw protocol("A compressed frame holds fewer bytes than it declares");
      }
    } catch (LZ4Exception | IndexOutOfBoundsException e) {
      throw protocol("A compressed frame is not valid LZ4");
    }
    return Bytes.wrap(plain);
  }

  private RequestException refuse(RequestException reason) {
    connection.logRefusal(Texts.describe(reason));
    return reason;
  }
}
