package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.cli.Main;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code heirloom serve} in a JVM of its own, with a 256 MB heap, on a free port. */
final class ServerProcess implements AutoCloseable {
  static final String HOST = "127.0.0.1";
  static final String KEYSTORE_PASSWORD = "keystore-secret";
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private static final Pattern READY = Pattern.compile("is serving .* on [\\d.]+:(\\d+)\\R");
  private static final Pattern METRICS = Pattern.compile("Metrics are at (\\S+)/metrics");

  private final Process process;
  private final Path temporary;
  private final Path log;

  private ServerProcess(List<String> wrapper, Path data, String... options) throws IOException {
    temporary = Files.createTempDirectory("heirloom-process");
    log = temporary.resolve("log");
    List<String> command = new ArrayList<>(wrapper);
    command.addAll(heirloom("-Xmx256m", "-Djava.io.tmpdir=" + temporary));
    command.addAll(List.of("serve", "--port", "0", "--data", data.toString()));
    command.addAll(List.of(options));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().put("HEIRLOOM_KEYSTORE_PASSWORD", KEYSTORE_PASSWORD);
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
  }

  /** The command {@code heirloom}, from the classes under test. */
  static List<String> heirloom(String... jvmOptions) {
    List<String> command = new ArrayList<>(List.of(Project.JAVA, "-XX:+UseSerialGC"));
    command.add("-XX:TieredStopAtLevel=1");
    command.addAll(List.of(jvmOptions));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    return command;
  }

  /** Does not wait: {@link #port} does. */
  static ServerProcess launch(Path data, String... options) throws IOException {
    return new ServerProcess(List.of(), data, options);
  }

  /** With a command in front, which must exec the rest. */
  static ServerProcess launchUnder(List<String> wrapper, Path data, String... options)
      throws IOException {
    return new ServerProcess(wrapper, data, options);
  }

  /** Polls quickly, so that a test can catch a server at a given moment. */
  static void awaitThat(Callable<Boolean> condition) {
    await().atMost(PATIENCE).pollInSameThread().pollInterval(Duration.ofMillis(5)).until(condition);
  }

  int port() {
    return Integer.parseInt(announced(READY));
  }

  String metricsUrl() {
    return announced(METRICS);
  }

  private String announced(Pattern line) {
    awaitThat(() -> line.matcher(log()).find() || !process.isAlive());
    Matcher found = line.matcher(log());
    assertThat(found.find()).as(log()).isTrue();
    return found.group(1);
  }

  ConnectionSettings settings() {
    return ConnectionSettings.of(HOST, port()).withTimeout(PATIENCE);
  }

  HeirloomClient connect() {
    return HeirloomClient.connect(settings());
  }

  HeirloomClient connect(String keyspace) {
    return HeirloomClient.connect(settings().withKeyspace(keyspace));
  }

  String log() {
    try {
      return Files.readString(log);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  long pid() {
    return process.pid();
  }

  boolean isAlive() {
    return process.isAlive();
  }

  /** Sends SIGTERM. */
  void terminate() {
    process.destroy();
  }

  int awaitExit() {
    awaitThat(() -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGKILL, and waits. */
  void kill() {
    process.destroyForcibly();
    awaitExit();
  }

  @Override
  public void close() {
    kill();
    Project.deleteTree(temporary);
  }
}
