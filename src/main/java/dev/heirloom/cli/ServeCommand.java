package dev.heirloom.cli;

import dev.heirloom.access.Authenticator;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.plan.StoreEngine;
import dev.heirloom.cql.system.Node;
import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.metrics.MetricsEndpoint;
import dev.heirloom.model.Timestamps;
import dev.heirloom.server.Limits;
import dev.heirloom.server.net.Listener;
import dev.heirloom.store.IndexLookup;
import dev.heirloom.store.Store;
import dev.heirloom.thriftapi.Cluster;
import dev.heirloom.thriftapi.CqlNode;
import dev.heirloom.thriftapi.ThriftApi;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code heirloom serve}. */
@Command(
    name = "serve",
    description = "Serve the Thrift API until stopped with Ctrl-C or SIGTERM.",
    footer = "%nExample:%n  heirloom serve --data /var/lib/heirloom --metrics-port 9180",
    abbreviateSynopsis = true,
    sortOptions = false)
@SuppressWarnings("NullAway.Init")
final class ServeCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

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
      names = "--cluster-name",
      paramLabel = "NAME",
      description = "The name that clients are told (default: ${DEFAULT-VALUE}).")
  String clusterName = "Test Cluster";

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

  @Override
  public Integer call() throws IOException, InterruptedException {
    Limits limits = limitOptions.limits();
    Authenticator authenticator = access.authenticator(listen);
    Cluster cluster = new Cluster(clusterName, advertise, peers);
    Timestamps clock = new Timestamps(InstantSource.system());
    // The port is taken first, so that a port in use leaves no new directory behind.
    try (StopSignal stop = new StopSignal();
        Listener listener =
            Listener.bind(new InetSocketAddress(listen, port), limits, access.tls());
        Store store = storage.open(clock);
        BackupSocket backups = storage.offerBackups(store);
        MetricsEndpoint metrics = monitoring.start(listener, store);
        // Listed again to close first: the calls in flight need the store.
        listener) {
      QueryEngine engine = engineFor(store, clock, CqlNode.of(store, cluster, listen));
      listener.start(
          new ThriftApi(
              store, engine, clock, authenticator, limits, monitoring.observer(metrics), cluster));
      announce(listener, metrics);
      stop.await();
    }
    return ExitCode.OK;
  }

  private static QueryEngine engineFor(Store store, Timestamps clock, Node node) {
    return store instanceof GatewayStore gateway
        ? gateway.queryEngine(StoreEngine.overSystemTables(store, clock, node))
        : new StoreEngine(store, (IndexLookup) store, clock, node);
  }

  private void announce(Listener listener, @Nullable MetricsEndpoint metrics) {
    PrintWriter out = spec.commandLine().getOut();
    if (metrics != null) {
      out.println("Metrics are at " + metrics.url());
    }
    out.printf(
        "Heirloom is serving %s on %s:%s%n",
        storage.describe(), listen.getHostAddress(), listener.address().getPort());
    out.flush();
  }
}
