package dev.heirloom.thriftapi;

import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.OutputStream;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TList;
import org.apache.thrift.protocol.TMessage;
import org.apache.thrift.protocol.TMessageType;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.apache.thrift.transport.TIOStreamTransport;
import org.jspecify.annotations.Nullable;

/** The message that answers one request. It can start again as an error until it is sent. */
final class Reply {
  private final Request request;
  private final ByteSink sink;
  private final int start;
  private final @Nullable Timestamps ttlClock;

  Reply(Request request, ByteSink sink, @Nullable Timestamps ttlClock) {
    this.ttlClock = ttlClock;
    this.request = request;
    this.sink = sink;
    this.start = sink.size();
  }

  /** Answers with a method's generated result, which holds a value or a declared exception. */
  void write(TBase<?, ?> result) throws TException {
    result.write(begin(TMessageType.REPLY));
  }

  void write(TApplicationException error) throws TException {
    error.write(begin(TMessageType.EXCEPTION));
  }

  /** Starts an answer whose result the caller writes cell by cell. */
  CellWriter stream() throws TException {
    begin(TMessageType.REPLY);
    return new CellWriter(sink, ttlClock);
  }

  /** Starts an answer whose result the caller writes field by field. */
  TProtocol beginResult() throws TException {
    return begin(TMessageType.REPLY);
  }

  static void beginField(TFieldIdEnum field, byte type, TProtocol out) throws TException {
    out.writeFieldBegin(new TField(field.getFieldName(), type, field.getThriftFieldId()));
  }

  /** Writes a list of structs whose number is known only at its end. */
  <T> void writeStructs(Cursor<T> items, TProtocol out, StructWriter<T> writer) throws TException {
    out.writeListBegin(new TList(TType.STRUCT, 0));
    int countAt = sink.size() - Integer.BYTES;
    int count = 0;
    for (T item = items.next(); item != null; item = items.next()) {
      writer.write(item, out);
      count++;
    }
    sink.setInt(countAt, count);
  }

  @FunctionalInterface
  interface StructWriter<T> {
    void write(T item, TProtocol out) throws TException;
  }

  int size() {
    return sink.size() - start;
  }

  private TProtocol begin(byte type) throws TException {
    sink.truncate(start);
    TProtocol protocol = new TBinaryProtocol(new TIOStreamTransport(new SinkStream()));
    protocol.writeMessageBegin(new TMessage(request.method(), type, request.sequenceNumber()));
    return protocol;
  }

  private final class SinkStream extends OutputStream {
    @Override
    public void write(int value) {
      sink.putByte(value);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      sink.put(Bytes.wrap(bytes, offset, length));
    }
  }
}
