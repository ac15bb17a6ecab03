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

/** A gateway in this JVM, on a free port. */
public record TestGateway(Server server) implements AutoCloseable {
  /** Names the releases behind the gateways of the longer tests, such as {@code 3.11,5.0}. */
  public static final String RELEASES = "HEIRLOOM_GATEWAYS";

  public static TestGateway before(RealCassandra node) throws IOException {
    Server.Settings settings =
        new Server.Settings(
            Topology.Settings.DEFAULTS,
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

  /** Those that {@link #RELEASES} names, or none. */
  public static List<Release> requestedReleases() {
    return Stream.of(System.getenv().getOrDefault(RELEASES, "").split(","))
        .filter(name -> !name.isBlank())
        .map(name -> Release.valueOf("V" + name.strip().replace('.', '_')))
        .toList();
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
