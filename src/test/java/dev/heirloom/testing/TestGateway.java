package dev.heirloom.testing;

import dev.heirloom.access.Authenticator;
import dev.heirloom.gateway.ClusterSettings;
import dev.heirloom.gateway.GatewayBackend;
import dev.heirloom.model.Timestamps;
import dev.heirloom.server.CallObserver;
import dev.heirloom.server.Limits;
import dev.heirloom.store.Topology;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.wiring.Server;
import java.io.IOException;
import java.time.InstantSource;
import java.util.List;
import java.util.stream.Stream;
import org.apache.thrift.TException;

/** A gateway in this JVM, with Thrift and the native protocol on free ports. */
public record TestGateway(Server server) implements AutoCloseable {
  /** Names the releases behind the gateways of the longer tests, such as {@code 3.11,5.0}. */
  public static final String RELEASES = "HEIRLOOM_GATEWAYS";

  public static TestGateway before(RealCassandra node) throws IOException {
    Server.Settings settings =
        new Server.Settings(
            Topology.Settings.DEFAULTS,
            0,
            0,
            Authenticator.OPEN,
            null,
            Limits.DEFAULTS,
            CallObserver.NONE,
            new Timestamps(InstantSource.system()));
    return new TestGateway(
        new Server(settings, clock -> GatewayBackend.connect(settingsFor(node))));
  }

  public static ClusterSettings settingsFor(RealCassandra node) {
    return new ClusterSettings(List.of(node.nativeAddress()), null, null, null);
  }

  /** Those that {@link #RELEASES} names, or else 5.0. */
  public static List<Release> releases() {
    return Stream.of(System.getenv().getOrDefault(RELEASES, "5.0").split(","))
        .map(name -> Release.valueOf("V" + name.strip().replace('.', '_')))
        .toList();
  }

  /** Whether the longer tests were asked for. */
  public static boolean isRequested() {
    return System.getenv(RELEASES) != null;
  }

  public String host() {
    return server.address().getHostString();
  }

  public int port() {
    return server.address().getPort();
  }

  public ThriftClient connect() throws TException {
    return ThriftClient.connect(host(), port());
  }

  @Override
  public void close() throws IOException {
    server.close();
  }
}
