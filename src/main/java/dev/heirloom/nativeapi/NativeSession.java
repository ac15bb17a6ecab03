package dev.heirloom.nativeapi;

import static dev.heirloom.nativeapi.NativeError.protocol;
import static java.util.Objects.requireNonNull;

import dev.heirloom.access.Authenticator;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.store.Topology.CassandraRelease;
import dev.heirloom.type.Bytes;
import java.net.InetAddress;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one connection has chosen and proved so far, and the requests that change it. Those run on
 * the thread that reads the connection.
 */
final class NativeSession {
  private static final String LZ4 = "lz4";

  /** Drivers send a user's name and password to an authenticator of this name. */
  private static final String AUTHENTICATOR = "org.apache.cassandra.auth.PasswordAuthenticator";

  private final Authenticator authenticator;
  private final InetAddress peer;
  private final SchemaEvents events;

  private boolean isStarted;
  private boolean isCompressed;
  private volatile @Nullable String user;
  private volatile @Nullable Permissions permissions;
  private volatile @Nullable String keyspace;

  NativeSession(Authenticator authenticator, InetAddress peer, SchemaEvents events) {
    this.authenticator = authenticator;
    this.peer = peer;
    this.events = events;
  }

  /** Throws {@link NativeError} if the request comes at the wrong time. */
  void admit(Opcode opcode) {
    if (opcode == Opcode.OPTIONS) {
      return;
    }
    if (!isStarted) {
      expect(opcode, opcode == Opcode.STARTUP, "expecting STARTUP or OPTIONS");
    } else if (permissions == null) {
      expect(opcode, opcode == Opcode.AUTH_RESPONSE, "expecting AUTH_RESPONSE");
    } else {
      boolean opens = opcode == Opcode.STARTUP || opcode == Opcode.AUTH_RESPONSE;
      expect(opcode, !opens, "the connection is already initialized");
    }
  }

  private static void expect(Opcode opcode, boolean isExpected, String expectation) {
    if (!isExpected) {
      throw protocol("Unexpected message " + opcode + ", " + expectation);
    }
  }

  /** Answers a request that is not a statement. */
  void answer(NativeRequest request, Response out) {
    if (request instanceof NativeRequest.Startup startup) {
      start(startup, out);
    } else if (request instanceof NativeRequest.AuthResponse response) {
      logIn(response.token());
      out.begin(Response.Kind.AUTH_SUCCESS).bytes(null);
    } else if (request instanceof NativeRequest.Register register) {
      if (register.forSchemaChanges()) {
        events.subscribe(out.version(), caller().permissions());
      }
      out.begin(Response.Kind.READY);
    } else {
      out.begin(Response.Kind.SUPPORTED).putShort(3);
      out.string("CQL_VERSION").strings(List.of(CassandraRelease.V3_11.cqlVersion()));
      out.string("COMPRESSION").strings(List.of(LZ4));
      out.string("PROTOCOL_VERSIONS").strings(List.of("2/v2", "3/v3", "4/v4"));
    }
  }

  private void start(NativeRequest.Startup startup, Response out) {
    String cqlVersion = startup.cqlVersion();
    if (cqlVersion == null) {
      throw protocol("Missing value CQL_VERSION in STARTUP message");
    }
    if (!cqlVersion.matches("[3-9]\\..*")) {
      throw protocol("CQL version " + cqlVersion + " is not supported by the native protocol");
    }
    String compression = startup.compression();
    if (compression != null && !compression.equalsIgnoreCase(LZ4)) {
      throw protocol("Unknown compression algorithm: " + compression + "; use lz4, or none");
    }
    isStarted = true;
    isCompressed = compression != null;
    permissions = authenticator.beforeLogin().orElse(null);
    if (permissions == null) {
      out.begin(Response.Kind.AUTHENTICATE).string(AUTHENTICATOR);
    } else {
      out.begin(Response.Kind.READY);
    }
  }

  /** The token is SASL's PLAIN: a role to act as, which is ignored, the user and the password. */
  private void logIn(Bytes token) {
    String[] fields = token.toUtf8().split("\0", 3);
    if (fields.length < 3) {
      throw badCredentials("The login must have a username and a password");
    }
    Optional<Permissions> granted;
    try {
      granted = authenticator.login(fields[1], fields[2], peer);
    } catch (RequestException tooManyFailures) {
      throw badCredentials(String.valueOf(tooManyFailures.getMessage()));
    }
    permissions =
        granted.orElseThrow(() -> badCredentials("Username and/or password are incorrect"));
    user = fields[1];
  }

  private static NativeError badCredentials(String message) {
    return new NativeError(NativeError.Code.BAD_CREDENTIALS, message);
  }

  /** Whether statements may be sent. */
  boolean isReady() {
    return permissions != null;
  }

  boolean isCompressed() {
    return isCompressed;
  }

  @Nullable String user() {
    return user;
  }

  QueryEngine.Caller caller() {
    return new QueryEngine.Caller(keyspace, requireNonNull(permissions));
  }

  void useKeyspace(String name) {
    keyspace = name;
  }
}
