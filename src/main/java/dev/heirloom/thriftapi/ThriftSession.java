package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Catalog;
import java.net.InetAddress;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What one connection has chosen and proved so far. */
final class ThriftSession {
  private final Catalog catalog;
  private final InetAddress peer;
  private final InetAddress local;
  private @Nullable Permissions permissions;
  private @Nullable String keyspace;
  private @Nullable UUID nextTrace;
  private boolean wantsCql3;
  private @Nullable Timestamps ttlClock;

  ThriftSession(Catalog catalog, InetAddress peer, InetAddress local) {
    this.catalog = catalog;
    this.peer = peer;
    this.local = local;
  }

  InetAddress peer() {
    return peer;
  }

  /** The address at which the client reached this server. */
  InetAddress local() {
    return local;
  }

  void logIn(Permissions granted) {
    permissions = granted;
  }

  boolean isLoggedIn() {
    return permissions != null;
  }

  Permissions permissions() {
    if (permissions == null) {
      throw RequestException.unauthorized("You have not logged in");
    }
    return permissions;
  }

  /** Whether the user may learn that the keyspace exists, and how it is defined. */
  boolean maySee(String name) {
    return permissions().maySee(name) || Schema.isSystemKeyspace(name);
  }

  void useKeyspace(String name) {
    keyspace = name;
  }

  String keyspace() {
    if (keyspace == null) {
      throw invalid("You have not set a keyspace for this session");
    }
    return keyspace;
  }

  QueryEngine.Caller caller() {
    return new QueryEngine.Caller(keyspace, permissions());
  }

  /** The clock by which reads count TTLs down, or null while they report them as written. */
  @Nullable Timestamps ttlClock() {
    return ttlClock;
  }

  void countTtlsDownBy(Timestamps clock) {
    ttlClock = clock;
  }

  /** Like Cassandra 2.2, this refuses no version. */
  void chooseCql(String version) {
    wantsCql3 = version.startsWith("3");
  }

  /** Whether the methods that otherwise take CQL 2 are to take CQL3. */
  boolean wantsCql3() {
    return wantsCql3;
  }

  void traceNextCall(UUID id) {
    nextTrace = id;
  }

  /** The trace of a call that begins now, if one was asked for. */
  @Nullable Trace beginTrace() {
    Trace trace = nextTrace == null ? null : new Trace(nextTrace);
    nextTrace = null;
    return trace;
  }

  /** Finds a table of the connection's keyspace. */
  FamilyValidator family(String name) {
    return FamilyValidator.named(keyspace(), name, catalog.schema());
  }

  void requireLogin() {
    permissions();
  }
}
