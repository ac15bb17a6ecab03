package dev.heirloom.thriftapi;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.Services;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.Protocol;
import dev.heirloom.store.Store;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.net.ProtocolException;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Answers the Thrift API from a store, for any number of connections. */
public final class ThriftApi implements Protocol {
  private final Methods methods = new Methods();
  private final Services services;
  private final ThrottledLog traces = new ThrottledLog(Trace.class);
  private final ThriftErrors failures = new ThriftErrors(new ThrottledLog(ThriftApi.class));

  public ThriftApi(Services services) {
    Store store = services.store();
    this.services = services;

    SessionCalls sessions =
        new SessionCalls(store.catalog(), services.authenticator(), services.clock());
    methods.addSession(sessions);
    methods.addReads(
        new ReadCalls(store), new ScanCalls(store, new KeyRanges(store.ring().partitioner())));
    methods.addWrites(new WriteCalls(store, services.clock()));
    methods.addCluster(new ClusterCalls(store.catalog(), services.topology()));
    methods.addSchema(new SchemaCalls(store.catalog()));
    CqlCalls cql3 =
        new CqlCalls(
            services.engine(), services.limits(), services.topology().settings().release());
    methods.addCql(cql3, sessions);
    methods.addCql2(new Cql2Calls(services, cql3));
  }

  @Override
  public void serve(Connection connection) throws IOException {
    ThriftSession session =
        new ThriftSession(services.store().catalog(), connection.peer(), connection.local());
    services.authenticator().beforeLogin().ifPresent(session::logIn);
    new ThriftFraming(connection, services.limits(), conversation(session)).serve();
  }

  private ThriftFraming.Conversation conversation(ThriftSession session) {
    return new ThriftFraming.Conversation() {
      @Override
      public Bytes answer(Bytes message, ByteSink reply) throws ProtocolException {
        Request request = new Request(message, services.limits());
        dispatch(session, request, null, reply);
        return request.rest();
      }

      @Override
      public void refuse(Bytes startOfRequest, RequestException reason, ByteSink reply)
          throws ProtocolException {
        dispatch(session, new Request(startOfRequest, services.limits()), reason, reply);
      }
    };
  }

  private void dispatch(
      ThriftSession session, Request request, @Nullable RequestException refusal, ByteSink sink) {
    Method<?> method = methods.find(request.method());
    Reply reply = new Reply(request, sink, session.ttlClock());
    try {
      if (method == null) {
        failures.answerUnknownMethod(request, session, reply);
        return;
      }
      long start = System.nanoTime();
      TException error =
          refusal == null
              ? call(method, session, request, reply)
              : failures.answer(refusal, method, session, reply);
      services.observer().called(method.name(), System.nanoTime() - start, nameOf(error));
    } catch (TException e) {
      throw new IllegalStateException("An error could not be written to memory", e);
    }
  }

  /** Returns the exception that was answered, if any. */
  private @Nullable TException call(
      Method<?> method, ThriftSession session, Request request, Reply reply) throws TException {
    Trace trace = session.beginTrace();
    TException error = null;
    try {
      method.call(session, request, reply, trace);
    } catch (TException | RuntimeException | VirtualMachineError e) {
      error = failures.answer(e, method, session, reply);
    }
    if (trace != null) {
      if (error != null) {
        trace.step("answered " + nameOf(error));
      }
      traces.info(trace.describe(method.name()));
    }
    return error;
  }

  private static @Nullable String nameOf(@Nullable TException error) {
    return error == null ? null : error.getClass().getSimpleName();
  }
}
