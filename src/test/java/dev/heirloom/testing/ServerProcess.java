package dev.heirloom.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.cli.Main;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code heirloom serve} in a JVM of its own, with a 256 MB heap. It counts as ready once it says
 * so, since it takes its port before it opens its store. If it ends instead, the test fails with
 * its log.
 */
public final class ServerProcess implements AutoCloseable {
  public static final String HOST = "127.0.0.1";
  public static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final String QUICK_START = "-XX:TieredStopAtLevel=1";
  private static final Pattern READY = Pattern.compile("is serving .* on ([\\d.]+):(\\d+)\\R");
  private static final Pattern METRICS = Pattern.compile("Metrics are at (\\S+)/metrics");

  private final Process process;
  private final Path temporary;
  private final Path log;

  private ServerProcess(Builder settings) throws IOException {
    temporary = Files.createTempDirectory("heirloom-process");
    log = temporary.resolve("log");
    List<String> command = new ArrayList<>(settings.wrapper);
    command.addAll(java(settings.compilers, "-Xmx256m", "-Djava.io.tmpdir=" + temporary));
    command.addAll(List.of("serve", "--port=" + settings.port));
    command.addAll(settings.options);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(settings.environment);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** The command {@code heirloom}, from the classes under test. */
  public static List<String> heirloom() {
    return java(QUICK_START);
  }

  private static List<String> java(String... options) {
    List<String> command = new ArrayList<>(List.of(Project.JAVA, "-XX:+UseSerialGC"));
    // The jar's manifest says the same. Without it, Java 24 and later warn on standard error.
    command.add("--enable-native-access=ALL-UNNAMED");
    command.addAll(List.of(options));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return command;
  }

  /** A server with these options of {@code serve}, by default on a free port. */
  public static Builder with(String... options) {
    return new Builder(List.of(options));
  }

  /** Serves a data directory. Does not wait: {@link #port} does. */
  public static ServerProcess launch(Path data, String... options) throws IOException {
    return with(options).data(data).launch();
  }

  /** Polls quickly, so that a test can catch a server at a given moment. */
  public static void awaitThat(Callable<Boolean> condition) {
    await().atMost(PATIENCE).pollInSameThread().pollInterval(Duration.ofMillis(5)).until(condition);
  }

  public int port() {
    return settings().port();
  }

  public String metricsUrl() {
    return announced(METRICS).group(1);
  }

  private Matcher announced(Pattern line) {
    awaitThat(() -> line.matcher(log()).find() || !process.isAlive());
    Matcher found = line.matcher(log());
    assertThat(found.find()).withFailMessage("The server ended: %s", log()).isTrue();
    return found;
  }

  public ConnectionSettings settings() {
    Matcher address = announced(READY);
    return ConnectionSettings.of(address.group(1), Integer.parseInt(address.group(2)))
        .withTimeout(PATIENCE);
  }

  public HeirloomClient connect() {
    return HeirloomClient.connect(settings());
  }

  public HeirloomClient connect(String keyspace) {
    return HeirloomClient.connect(settings().withKeyspace(keyspace));
  }

  public String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM. */
  public void terminate() {
    process.destroy();
  }

  public int awaitExit() {
    awaitThat(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGKILL, and waits. */
  public void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  @Override
  public void close() {
    kill();
    Project.deleteTree(temporary);
  }

  /** How a server is launched. */
  public static final class Builder {
    private final List<String> options;
    private final Map<String, String> environment = new HashMap<>();
    private List<String> wrapper = List.of();
    private String compilers = QUICK_START;
    private int port;

    private Builder(List<String> options) {
      this.options = new ArrayList<>(options);
    }

    public Builder data(Path directory) {
      options.add("--data=" + directory);
      return this;
    }

    public Builder port(int port) {
      this.port = port;
      return this;
    }

    public Builder variable(String name, String value) {
      environment.put(name, value);
      return this;
    }

    /** Puts a command in front, which must exec the rest. */
    public Builder under(List<String> wrapper) {
      this.wrapper = wrapper;
      return this;
    }

    /** Lets the JVM optimise as it does for users, at the cost of a slower start. */
    public Builder atFullSpeed() {
      compilers = "-XX:+TieredCompilation";
      return this;
    }

    /** Does not wait: {@link ServerProcess#port} does. */
    public ServerProcess launch() throws IOException {
      return new ServerProcess(this);
    }
  }
}
