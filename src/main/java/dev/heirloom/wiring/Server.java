package dev.heirloom.wiring;

import static java.util.Objects.requireNonNull;

import dev.heirloom.access.Authenticator;
import dev.heirloom.model.Timestamps;
import dev.heirloom.nativeapi.NativeApi;
import dev.heirloom.server.Backend;
import dev.heirloom.server.CallObserver;
import dev.heirloom.server.Limits;
import dev.heirloom.server.Services;
import dev.heirloom.server.net.Listener;
import dev.heirloom.store.Topology;
import dev.heirloom.thriftapi.ThriftApi;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** A running server. The command, the builder and the tests all start theirs here. */
public final class Server implements Closeable {
  private final Listener listener;
  private final InetSocketAddress address;
  private final @Nullable InetSocketAddress nativeAddress;
  private @Nullable Backend backend;
  private @Nullable NativeApi nativeApi;

  /**
   * Everything about a server but its back end.
   *
   * @param port the Thrift port, or 0 for any that is free
   * @param nativePort the same for CQL's native protocol, or null to leave it out
   * @param tls null to serve without it
   */
  public record Settings(
      Topology.Settings topology,
      int port,
      @Nullable Integer nativePort,
      Authenticator authenticator,
      @Nullable SSLContext tls,
      Limits limits,
      CallObserver observer,
      Timestamps clock) {}

  /** Starts a server, which is ready for calls when this returns. */
  public Server(Settings settings, Backend.Opener opener) throws IOException {
    listener = new Listener(settings.limits, settings.tls);
    try {
      // The ports are taken first, so that a port in use leaves no new directory behind.
      Listener.Port thrift = bind(settings, settings.port);
      Listener.Port cql = settings.nativePort == null ? null : bind(settings, settings.nativePort);
      address = thrift.address();
      nativeAddress = cql == null ? null : cql.address();
      backend = opener.open(settings.clock);
      Services services = services(backend, settings);
      thrift.start(new ThriftApi(services));
      if (cql != null) {
        nativeApi = new NativeApi(services);
        cql.start(nativeApi);
      }
    } catch (IOException | RuntimeException | Error e) {
      close();
      throw e;
    }
  }

  private Listener.Port bind(Settings settings, int port) throws IOException {
    return listener.bind(new InetSocketAddress(settings.topology.listen(), port));
  }

  private static Services services(Backend backend, Settings settings) {
    Topology topology = new Topology(backend.store().ring(), settings.topology);
    return new Services(
        backend.store(),
        backend.queryEngine(settings.clock, topology),
        topology,
        settings.clock,
        settings.authenticator,
        settings.limits,
        settings.observer);
  }

  public InetSocketAddress address() {
    return address;
  }

  public Optional<InetSocketAddress> nativeAddress() {
    return Optional.ofNullable(nativeAddress);
  }

  public Backend backend() {
    return requireNonNull(backend);
  }

  public List<Backend.Gauge> gauges() {
    List<Backend.Gauge> gauges = new ArrayList<>(backend().gauges());
    gauges.add(new Backend.Gauge("connections", "Open connections", listener::connectionCount));
    gauges.add(
        new Backend.Gauge(
            "buffered.bytes", "Held by large requests and answers", listener::bufferedBytes));
    gauges.add(
        new Backend.Gauge(
            "storage.writable",
            "0 while writes fail",
            () -> backend().store().isWritable() ? 1 : 0));
    return gauges;
  }

  /** Answers the calls in flight, which need the back end, and only then closes that. */
  @Override
  public void close() throws IOException {
    try (Backend last = backend;
        NativeApi beforeThat = nativeApi) {
      listener.close();
    }
  }
}
