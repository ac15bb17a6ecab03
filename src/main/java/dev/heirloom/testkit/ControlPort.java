package dev.heirloom.testkit;

import static java.net.HttpURLConnection.HTTP_BAD_METHOD;
import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.gson.JsonObject;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.syntax.Texts;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lets a test in any language reset a {@link TemporaryServer} and move its clock, over HTTP. */
public final class ControlPort implements AutoCloseable {
  private static final Pattern ADVANCE =
      Pattern.compile("/advance-clock\\?seconds=(\\d{1,10}(?:\\.\\d{1,9})?)");
  private static final String USAGE = "POST /reset, or POST /advance-clock?seconds=N";

  private final TemporaryServer target;
  private final HttpServer http;

  /** Listens on the server's own address. Port 0 takes any that is free. */
  public ControlPort(TemporaryServer target, int port) throws IOException {
    this.target = target;
    try {
      http =
          HttpServer.create(new InetSocketAddress(target.server().address().getAddress(), port), 0);
    } catch (BindException e) {
      throw new IOException("cannot use the control port " + port + ": " + e.getMessage(), e);
    }
    http.createContext("/", this::handle);
    http.start();
  }

  /** One line of JSON that says where everything listens. */
  public String announcement() {
    JsonObject ports = new JsonObject();
    ports.addProperty("host", target.server().host());
    ports.addProperty("port", target.server().port());
    if (target.server().hasNativePort()) {
      ports.addProperty("native_port", target.server().nativePort());
    }
    ports.addProperty("control_port", http.getAddress().getPort());
    return ports.toString();
  }

  private void handle(HttpExchange exchange) throws IOException {
    try (exchange) {
      if (!exchange.getRequestMethod().equals("POST")) {
        respond(exchange, HTTP_BAD_METHOD, USAGE);
      } else if (exchange.getRequestHeaders().containsKey("Origin")) {
        // Any page that is open in a browser can post to loopback.
        respond(exchange, HTTP_FORBIDDEN, "Web pages may not control this server");
      } else {
        act(exchange);
      }
    }
  }

  private void act(HttpExchange exchange) throws IOException {
    String request = exchange.getRequestURI().toString();
    Matcher advance = ADVANCE.matcher(request);
    try {
      if (advance.matches()) {
        target.advanceClock(Duration.parse("PT" + advance.group(1) + "S"));
      } else if (request.equals("/reset")) {
        target.reset();
      } else {
        respond(exchange, HTTP_BAD_REQUEST, USAGE);
        return;
      }
    } catch (SetUpFile.Failure | HeirloomException e) {
      respond(exchange, HTTP_INTERNAL_ERROR, Texts.describe(e));
      return;
    }
    respond(exchange, HTTP_OK, "ok");
  }

  private static void respond(HttpExchange exchange, int status, String line) throws IOException {
    byte[] body = (line + "\n").getBytes(UTF_8);
    exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
    exchange.sendResponseHeaders(status, body.length);
    exchange.getResponseBody().write(body);
  }

  @Override
  public void close() {
    http.stop(0);
  }
}
