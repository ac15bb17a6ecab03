package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.metrics.MetricsEndpoint;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Topology;
import dev.heirloom.wiring.Server;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** {@code heirloom serve}. */
@Command(
    name = "serve",
    description = "Serve the Thrift API until stopped with Ctrl-C or SIGTERM.",
    footer = "%nExample:%n  heirloom serve --data /var/lib/heirloom --metrics-port 9180",
    abbreviateSynopsis = true,
    sortOptions = false,
    preprocessor = ServeConfiguration.class)
@SuppressWarnings("NullAway.Init")
final class ServeCommand extends Subcommand {
  @Option(
      names = ServeConfiguration.OPTION,
      paramLabel = "FILE",
      description =
          "Read options from this file, in lines such as `port = 9160`. A variable such as HEIRLOOM_SERVE_PORT overrides it, and the command line overrides both.")
  @Nullable Path configuration;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      defaultValue = "127.0.0.1",
      description = "The address to listen on (default: ${DEFAULT-VALUE}).")
  InetAddress listen;

  @Option(
      names = "--port",
      paramLabel = "PORT",
      converter = Converters.Port.class,
      description = "The Thrift port, or 0 for any that is free (default: ${DEFAULT-VALUE}).")
  int port = ConnectionOptions.THRIFT_PORT;

  @Option(
      names = "--native-port",
      paramLabel = "PORT",
      converter = Converters.Port.class,
      description = "Also serve CQL's native protocol on this port, which is usually 9042.")
  @Nullable Integer nativePort;

  @Option(
      names = "--cluster-name",
      paramLabel = "NAME",
      description = "The name that clients are told (default: ${DEFAULT-VALUE}).")
  String clusterName = Topology.Settings.DEFAULT_CLUSTER_NAME;

  @Option(
      names = "--datacenter",
      paramLabel = "NAME",
      description =
          "The datacenter that clients are told (default: one that the keyspace names)."
              + " A gateway uses Cassandra's nodes there (default: that of the nodes given).")
  @Nullable String datacenter;

  @Option(
      names = "--rack",
      paramLabel = "NAME",
      description = "The rack that clients are told (default: ${DEFAULT-VALUE}).")
  String rack = Topology.Settings.DEFAULT_RACK;

  @Option(
      names = "--release",
      paramLabel = "NUMBER",
      defaultValue = "2.2",
      converter = ReleaseName.class,
      description =
          "Answer Thrift clients as Cassandra 2.2 (default) or 3.11, whose CQL collections differ.")
  Topology.CassandraRelease release;

  @Option(
      names = "--advertise",
      paramLabel = "ADDRESS",
      description = "This server's address in the ring (default: the one that a client reached).")
  @Nullable String advertise;

  @Option(
      names = "--peers",
      paramLabel = "ADDRESS",
      split = ",",
      description = "Other gateways to the same cluster, to list in the ring.")
  List<String> peers = new ArrayList<>();

  @Mixin ServeStoreOptions storage;
  @Mixin ServeAccessOptions access;
  @Mixin ServeLimitOptions limitOptions;
  @Mixin ServeMetricsOptions monitoring;
  @Mixin ServeTemporaryOptions temporary;

  @Override
  void run() throws IOException, InterruptedException {
    temporary.check(spec);
    if (temporary.isChosen) {
      temporary.serve(this::temporarySettings, out());
      return;
    }
    refuseToShadowCassandra();
    Server.Settings settings =
        new Server.Settings(
            new Topology.Settings(clusterName, listen, advertise, peers, datacenter, rack, release),
            port,
            nativePort,
            access.authenticator(listen),
            access.tls(),
            limitOptions.limits(),
            monitoring.observer(),
            new Timestamps(InstantSource.system()));
    try (StopSignal stop = new StopSignal();
        Server server = new Server(settings, clock -> storage.open(clock, datacenter));
        MetricsEndpoint metrics = monitoring.start(server)) {
      announce(server, metrics);
      stop.await();
    }
  }

  /** A gateway that took a stopped node's address would end up forwarding to itself. */
  private void refuseToShadowCassandra() {
    for (InetSocketAddress node : storage.gateway.nodes) {
      if (nativePort != null && node.getPort() == nativePort && listensAt(node)) {
        throw new CommandFailure(
            "--native-port "
                + nativePort
                + " is the port of the node "
                + node.getHostString()
                + " in --cql: choose another port, or another --listen");
      }
    }
  }

  private boolean listensAt(InetSocketAddress node) {
    InetAddress address = new InetSocketAddress(node.getHostString(), node.getPort()).getAddress();
    try {
      return listen.equals(address)
          || (listen.isAnyLocalAddress()
              && address != null
              && (address.isLoopbackAddress()
                  || NetworkInterface.getByInetAddress(address) != null));
    } catch (SocketException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Heirloom.Builder temporarySettings() {
    Heirloom.Builder settings =
        Heirloom.builder()
            .listen(listen)
            .port(port)
            .clusterName(clusterName)
            .rack(rack)
            .release(release.shortName());
    Optional.ofNullable(nativePort).ifPresent(settings::nativePort);
    Optional.ofNullable(datacenter).ifPresent(settings::datacenter);
    Optional.ofNullable(storage.partitioner).ifPresent(settings::partitioner);
    return access.allowAnonymous ? settings.allowAnonymous() : settings;
  }

  private void announce(Server server, @Nullable MetricsEndpoint metrics) {
    if (metrics != null) {
      out().println("Metrics are at " + metrics.url());
    }
    server
        .nativeAddress()
        .ifPresent(
            cql ->
                printf(
                    "CQL's native protocol is on %s:%s%n", listen.getHostAddress(), cql.getPort()));
    printf(
        "Heirloom is serving %s on %s:%s%n",
        server.backend().describe(), listen.getHostAddress(), server.address().getPort());
    out().flush();
  }

  static final class ReleaseName implements ITypeConverter<Topology.CassandraRelease> {
    @Override
    public Topology.CassandraRelease convert(String name) {
      try {
        return Topology.CassandraRelease.named(name);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }
}
