package dev.heirloom.metrics;

import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heirloom.server.Threads;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/** Serves {@code /metrics} and {@code /health} over HTTP. */
public final class MetricsEndpoint implements AutoCloseable {
  private static final int MOST_REQUESTS_AT_ONCE = 32;

  private final HttpServer http;
  private final Metrics metrics;
  private final BooleanSupplier takesWrites;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          0,
          MOST_REQUESTS_AT_ONCE,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          work -> Threads.daemon("metrics", work));

  private MetricsEndpoint(HttpServer http, Metrics metrics, BooleanSupplier takesWrites) {
    this.http = http;
    this.metrics = metrics;
    this.takesWrites = takesWrites;
  }

  public static MetricsEndpoint start(
      InetSocketAddress address, Metrics metrics, BooleanSupplier takesWrites) throws IOException {
    // The JDK's server has no other way to drop a client that stalls in its request.
    System.getProperties().putIfAbsent("sun.net.httpserver.maxReqTime", "10");
    try {
      HttpServer http = HttpServer.create(address, 0);
      MetricsEndpoint endpoint = new MetricsEndpoint(http, metrics, takesWrites);
      http.setExecutor(endpoint.threads);
      http.createContext("/", endpoint::handle);
      http.start();
      return endpoint;
    } catch (BindException e) {
      throw new IOException(
          "cannot serve metrics on %s:%d (%s): choose another --metrics-port"
              .formatted(address.getHostString(), address.getPort(), e.getMessage()),
          e);
    }
  }

  public String url() {
    InetSocketAddress address = http.getAddress();
    return "http://" + address.getHostString() + ":" + address.getPort() + "/metrics";
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/metrics" -> respond(exchange, HTTP_OK, metrics.scrape());
        case "/health" -> reportHealth(exchange);
        default -> respond(exchange, HTTP_NOT_FOUND, "There are /metrics and /health.\n");
      }
    }
  }

  private void reportHealth(HttpExchange exchange) throws IOException {
    if (takesWrites.getAsBoolean()) {
      respond(exchange, HTTP_OK, "ok\n");
    } else {
      respond(
          exchange,
          HTTP_UNAVAILABLE,
          "writes are failing: see the log, and the disk or Cassandra\n");
    }
  }

  private static void respond(HttpExchange exchange, int status, String text) throws IOException {
    exchange.getResponseHeaders().set("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
    if (exchange.getRequestMethod().equals("HEAD")) {
      exchange.sendResponseHeaders(status, -1);
      return;
    }
    byte[] body = text.getBytes(UTF_8);
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    http.stop(0);
    threads.shutdown();
  }
}
