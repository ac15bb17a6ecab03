package dev.heirloom.thriftapi;

import dev.heirloom.server.Limits;
import dev.heirloom.syntax.Texts;
import dev.heirloom.type.Bytes;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import org.apache.thrift.TBase;
import org.apache.thrift.TConfiguration;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMap;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.transport.TMemoryInputTransport;
import org.apache.thrift.transport.TTransportException;

/** One message from a client. Reading it takes memory in proportion to the bytes really sent. */
final class Request {
  /** An item decodes into objects many times its size, and real ones take over 30 bytes. */
  private static final int FRAME_BYTES_PER_ITEM = 16;

  /** Even an error must repeat the name, so it must be short enough always to find room. */
  private static final int LONGEST_METHOD_NAME = 256;

  private final Bytes message;
  private final TProtocol protocol;
  private final TMessage header;
  private boolean wasReadWhole;

  /** Reads the header, or throws {@link ProtocolException} if there is none. */
  Request(Bytes message, Limits limits) throws ProtocolException {
    this.message = message;
    try {
      protocol = new CountingProtocol(message, limits);
      header = protocol.readMessageBegin();
    } catch (TException e) {
      throw new ProtocolException("the frame holds no message of Thrift's strict binary protocol");
    }
    if (header.name.length() > LONGEST_METHOD_NAME) {
      throw new ProtocolException("it named a method of " + header.name.length() + " characters");
    }
  }

  String method() {
    return header.name;
  }

  int sequenceNumber() {
    return header.seqid;
  }

  /** Fills the arguments, or throws an exception that says what is wrong and quotes no value. */
  <A extends TBase<?, ?>> A read(A arguments) throws TProtocolException {
    try {
      arguments.read(protocol);
      wasReadWhole = true;
      return arguments;
    } catch (TTransportException e) {
      throw new TProtocolException("it is cut short, or a length or type in it is wrong", e);
    } catch (TException e) {
      int type =
          e instanceof TProtocolException cause ? cause.getType() : TProtocolException.INVALID_DATA;
      if (type == TProtocolException.DEPTH_LIMIT) {
        throw new TProtocolException("its structs and collections nest too deep", e);
      }
      if (type == TProtocolException.UNKNOWN) {
        // This is how generated code reports a missing field. The struct's values follow its name.
        throw new MissingField(Texts.describe(e).split(" Struct: ", 2)[0]);
      }
      throw new TProtocolException(Texts.describe(e), e);
    }
  }

  /** What follows this message in its frame. After a call that was not read, that is unknown. */
  Bytes rest() {
    int left = wasReadWhole ? protocol.getTransport().getBytesRemainingInBuffer() : 0;
    return message.slice(message.length() - left, message.length());
  }

  /** A required argument or field that the client did not send. */
  static final class MissingField extends TProtocolException {
    private static final long serialVersionUID = 1;

    private MissingField(String message) {
      super(message);
    }
  }

  /**
   * Bounds the items of all containers together. Generated code allocates for a container's claimed
   * size, and libthrift checks that only for each alone, and by the item type the client claims.
   */
  private static final class CountingProtocol extends TBinaryProtocol {
    private final int messageBytes;
    private final int mostItems;
    private long items;

    CountingProtocol(Bytes message, Limits limits) throws TTransportException {
      super(transportOver(message.toBuffer(), limits), /* strictRead= */ true, true);
      messageBytes = message.length();
      mostItems = limits.frameBytes() / FRAME_BYTES_PER_ITEM;
    }

    /** It refuses a string longer than the message, and nesting past the limit. */
    @SuppressWarnings("ByteBufferBackingArray")
    private static TMemoryInputTransport transportOver(ByteBuffer message, Limits limits)
        throws TTransportException {
      int length = message.remaining();
      TConfiguration bounds = new TConfiguration(length, length, limits.nesting());
      return new TMemoryInputTransport(bounds, message.array(), message.position(), length);
    }

    @Override
    public TList readListBegin() throws TException {
      TList list = super.readListBegin();
      count(list.size);
      return list;
    }

    @Override
    public TMap readMapBegin() throws TException {
      TMap map = super.readMapBegin();
      count(map.size);
      return map;
    }

    private void count(int claimed) throws TException {
      items += claimed;
      if (items > messageBytes) {
        throw new TTransportException("more items than bytes");
      }
      if (items > mostItems) {
        throw new TProtocolException(
            TProtocolException.SIZE_LIMIT,
            "it lists more than " + mostItems + " items; send them in several requests");
      }
    }
  }
}
