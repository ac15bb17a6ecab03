package dev.heirloom.thriftapi;

import dev.heirloom.Heirloom;
import dev.heirloom.thrift.Cassandra;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.layered.TFramedTransport;

/** The generated client on a socket of its own. */
public final class ThriftClient extends Cassandra.Client implements AutoCloseable {
  private static final int PATIENCE_MILLIS = 120_000;

  private ThriftClient(TProtocol protocol) {
    super(protocol);
  }

  public static ThriftClient connect(String host, int port) throws TException {
    TFramedTransport transport = new TFramedTransport(new TSocket(host, port, PATIENCE_MILLIS));
    transport.open();
    return new ThriftClient(new TBinaryProtocol(transport));
  }

  public static ThriftClient connect(Heirloom server) throws TException {
    return connect(server.host(), server.port());
  }

  /** Creates a keyspace with one replica, and uses it. */
  public void useNewKeyspace(String name) throws TException {
    system_add_keyspace(Structs.keyspace(name, 1));
    set_keyspace(name);
  }

  @Override
  public void close() {
    getInputProtocol().getTransport().close();
  }
}
