package dev.heirloom.it;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.junit.HeirloomExtension;
import dev.heirloom.shell.Scripts;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * An embedded server that is reset for each test. If the environment gives the port of a gateway on
 * loopback, that stands in for it.
 */
final class ServerUnderTest implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {
  private static final String GATEWAY_PORT = System.getenv("HEIRLOOM_TEST_GATEWAY_PORT");

  private final HeirloomExtension embedded = HeirloomExtension.create();
  private final String script;

  /** Takes the resource of a set-up script, or null. */
  ServerUnderTest(String script) {
    this.script = script;
    if (script != null) {
      embedded.script(script);
    }
  }

  static boolean isGateway() {
    return GATEWAY_PORT != null;
  }

  /** For a test that starts its own embedded server: that server's port, or the gateway's. */
  static int portOf(Heirloom own) {
    return isGateway() ? Integer.parseInt(GATEWAY_PORT) : own.port();
  }

  String host() {
    return isGateway() ? "127.0.0.1" : embedded.host();
  }

  int port() {
    return isGateway() ? Integer.parseInt(GATEWAY_PORT) : embedded.port();
  }

  String hostAndPort() {
    return host() + ":" + port();
  }

  void advanceClock(Duration time) {
    embedded.advanceClock(time);
  }

  @Override
  public void beforeAll(ExtensionContext context) throws IOException {
    if (isGateway()) {
      resetGateway();
    } else {
      embedded.beforeAll(context);
    }
  }

  @Override
  public void beforeEach(ExtensionContext context) throws IOException {
    if (isGateway()) {
      resetGateway();
    } else {
      embedded.beforeEach(context);
    }
  }

  @Override
  public void afterAll(ExtensionContext context) {
    embedded.afterAll(context);
  }

  private void resetGateway() throws IOException {
    try (HeirloomClient client = HeirloomClient.connect(host(), port())) {
      for (var keyspace : client.call(thrift -> thrift.describe_keyspaces())) {
        if (!keyspace.name.startsWith("system")) {
          client.run(thrift -> thrift.system_drop_keyspace(keyspace.name));
        }
      }
      if (script != null) {
        try (InputStream resource = getClass().getResourceAsStream("/" + script)) {
          // The cluster behind it has one node, in datacenter1.
          String text =
              new String(resource.readAllBytes(), StandardCharsets.UTF_8)
                  .replace("datacenter1: 3", "datacenter1: 1")
                  .replace("'us-east': 3", "'datacenter1': 1");
          if (script.endsWith(".cql")) {
            Scripts.runCql(client, new StringReader(text), Writer.nullWriter());
          } else {
            Scripts.runCli(client, new StringReader(text), Writer.nullWriter());
          }
        }
      }
    }
  }
}
