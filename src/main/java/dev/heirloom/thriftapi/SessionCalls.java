package dev.heirloom.thriftapi;

import dev.heirloom.access.Authenticator;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.CallContext;
import dev.heirloom.store.Catalog;
import dev.heirloom.thrift.AuthenticationException;
import dev.heirloom.thrift.Cassandra.login_args;
import dev.heirloom.thrift.Cassandra.set_keyspace_args;
import dev.heirloom.thrift.Cassandra.trace_next_query_args;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Uuids;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.thrift.TException;

/** The methods that change a connection's state. */
record SessionCalls(Catalog catalog, Authenticator authenticator, Timestamps timestamps) {
  /** Heirloom's own statement, by which a copy learns when each cell really expires. */
  private static final Bytes REPORT_TTL_LEFT = Bytes.ofUtf8("REPORT TTL LEFT");

  void login(ThriftSession session, login_args args) throws AuthenticationException {
    Map<String, String> credentials = args.auth_request.credentials;
    String user = credentials.getOrDefault("username", "");
    String password = credentials.getOrDefault("password", "");
    Optional<Permissions> granted;
    try {
      granted = authenticator.login(user, password, session.peer());
    } catch (RequestException tooManyFailures) {
      throw new AuthenticationException(tooManyFailures.getMessage());
    }
    session.logIn(
        granted.orElseThrow(
            () -> new AuthenticationException("Username and/or password are incorrect")));
    if (authenticator.beforeLogin().isEmpty()) {
      CallContext.current().identify(user, session.peer());
    }
  }

  /** Some clients call this before login. It must not then tell which keyspaces exist. */
  void setKeyspace(ThriftSession session, set_keyspace_args args) {
    if (session.isLoggedIn()) {
      session.permissions().requireSightOf(args.keyspace);
    }
    if (session.isLoggedIn() || args.keyspace.length() > Schema.LONGEST_NAME) {
      catalog.schema().keyspace(args.keyspace);
    }
    session.useKeyspace(args.keyspace);
  }

  ByteBuffer traceNextQuery(ThriftSession session, trace_next_query_args args) {
    UUID id = Uuids.timeBased(timestamps.next());
    session.traceNextCall(id);
    return Uuids.toBytes(id).toBuffer();
  }

  /**
   * Answers the one statement that changes how this connection's Thrift reads look, if it is that.
   */
  boolean answersItself(ThriftSession session, ByteBuffer statement, Reply reply)
      throws TException {
    if (!Bytes.wrap(statement).equals(REPORT_TTL_LEFT)) {
      return false;
    }
    session.countTtlsDownBy(timestamps);
    CqlResults.writeVoid(reply);
    return true;
  }
}
