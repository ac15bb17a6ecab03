package dev.heirloom.thriftapi;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.thrift.CfDef;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.thrift.TException;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One server for a test class, whose clock stands still, and a new keyspace for each test. */
final class TestServer
    implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback, AfterAllCallback {
  private final List<ThriftClient> clients = Collections.synchronizedList(new ArrayList<>());
  private volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");
  private Heirloom heirloom;
  private int tests;

  @Override
  public void beforeAll(ExtensionContext context) {
    heirloom = Heirloom.builder().clock(() -> now).start();
  }

  @Override
  public void beforeEach(ExtensionContext context) throws TException {
    tests++;
    try (ThriftClient client = ThriftClient.connect(heirloom)) {
      client.useNewKeyspace(keyspace());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    clients.forEach(ThriftClient::close);
    clients.clear();
    OpenCursors.assertNone(heirloom);
  }

  @Override
  public void afterAll(ExtensionContext context) {
    heirloom.close();
  }

  String keyspace() {
    return "test" + tests;
  }

  /** A connection that uses the test's keyspace, and is closed after the test. */
  ThriftClient connect() throws TException {
    ThriftClient client = ThriftClient.connect(heirloom);
    clients.add(client);
    client.set_keyspace(keyspace());
    return client;
  }

  /** The definition of a family with text for names. */
  CfDef family(String name) {
    return new CfDef(keyspace(), name).setComparator_type("UTF8Type");
  }

  CfDef counters(String name) {
    return family(name).setDefault_validation_class("CounterColumnType");
  }

  void advance(Duration time) {
    now = now.plus(time);
  }
}
