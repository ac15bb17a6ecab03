package dev.heirloom.nativeapi;

import dev.heirloom.server.Services;
import dev.heirloom.server.ThrottledLog;
import dev.heirloom.server.net.Connection;
import dev.heirloom.server.net.Protocol;
import java.io.IOException;

/** Answers CQL's native protocol, for any number of connections. Close it once they have ended. */
public final class NativeApi implements Protocol, AutoCloseable {
  private final Services services;
  private final ThrottledLog log = new ThrottledLog(NativeApi.class);
  private final CallThreads workers = new CallThreads(log);
  private final StatementCalls statements;

  public NativeApi(Services services) {
    this.services = services;
    this.statements = new StatementCalls(services.engine());
  }

  @Override
  public void serve(Connection connection) throws IOException {
    try (SchemaEvents events = new SchemaEvents(services.store().catalog(), connection, workers)) {
      NativeSession session =
          new NativeSession(services.authenticator(), connection.peer(), events);
      NativeCall.Shared shared =
          new NativeCall.Shared(connection, session, statements, services.observer(), log);
      new Multiplexer(shared, new NativeFraming(connection, session, services.limits()), workers)
          .serve();
    }
  }

  @Override
  public void close() {
    workers.close();
  }
}
