package dev.heirloom.forked;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.JarURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The server's JVM, as its parent sees it. The other end is {@code testkit.ChildServer}. */
final class ChildProcess {
  private static final String MAIN = "dev.heirloom.testkit.ChildServer";

  /** One class of each jar that the child needs. They are only located, never loaded here. */
  private static final List<String> NEEDED =
      Collections.unmodifiableList(Arrays.asList(MAIN, "org.rocksdb.RocksDB", "org.slf4j.Logger"));

  private static final int SECONDS_TO_STOP = 30;

  private final Process process;
  private final String announcement;

  private ChildProcess(Process process, String announcement) {
    this.process = process;
    this.announcement = announcement;
  }

  static List<String> setting(String name, String... values) {
    return Stream.concat(Stream.of(name), Stream.of(values)).collect(Collectors.toList());
  }

  /** Returns once the server is ready. If it ends instead, the failure holds what it printed. */
  static ChildProcess start(Path java, List<List<String>> settings) {
    String classPath =
        NEEDED.stream().map(ChildProcess::jarOf).collect(Collectors.joining(File.pathSeparator));
    ProcessBuilder command =
        new ProcessBuilder(
            java.toString(),
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-Dfile.encoding=UTF-8",
            "-Dstderr.encoding=UTF-8",
            "-Dslf4j.internal.verbosity=ERROR",
            "-Djava.io.tmpdir=" + System.getProperty("java.io.tmpdir"),
            "-cp",
            classPath,
            MAIN);
    // Options that are meant for Java 8 may keep a newer Java from starting.
    command.environment().keySet().removeAll(Arrays.asList("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS"));
    try {
      Process process = command.redirectErrorStream(true).start();
      send(settings, new DataOutputStream(process.getOutputStream()));
      return awaitAnnouncement(process);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot start Heirloom with " + java, e);
    }
  }

  private static void send(List<List<String>> settings, DataOutputStream child) throws IOException {
    for (List<String> setting : settings) {
      child.writeInt(setting.size());
      for (String word : setting) {
        child.writeUTF(word);
      }
    }
    child.writeInt(0);
    child.flush();
  }

  private static ChildProcess awaitAnnouncement(Process process) throws IOException {
    BufferedReader output =
        new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8));
    List<String> printed = new ArrayList<>();
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith("{")) {
        // The child would block if nobody read what it prints later.
        Thread echo =
            new Thread(() -> output.lines().forEach(System.err::println), "heirloom-child");
        echo.setDaemon(true);
        echo.start();
        return new ChildProcess(process, line);
      }
      printed.add(line);
    }
    throw new IllegalStateException("Heirloom did not start: " + String.join("\n", printed));
  }

  private static String jarOf(String className) {
    URL found =
        ChildProcess.class.getClassLoader().getResource(className.replace('.', '/') + ".class");
    if (found == null || !found.getProtocol().equals("jar")) {
      throw new IllegalStateException(
          "Heirloom needs " + className + " in a jar on the class path");
    }
    try {
      return Paths.get(((JarURLConnection) found.openConnection()).getJarFileURL().toURI())
          .toString();
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Cannot locate " + found, e);
    }
  }

  /** One field of the line of JSON in which the child said where it listens. */
  String announced(String field) {
    Matcher value = Pattern.compile("\"" + field + "\":\"?([^\",}]+)").matcher(announcement);
    if (!value.find()) {
      throw new IllegalStateException(
          "The server was started without a " + field.replace('_', ' '));
    }
    return value.group(1);
  }

  void post(String path) {
    try {
      URI control =
          new URI(
              "http",
              null,
              announced("host"),
              Integer.parseInt(announced("control_port")),
              null,
              null,
              null);
      HttpURLConnection request =
          (HttpURLConnection) control.resolve(path).toURL().openConnection(Proxy.NO_PROXY);
      request.setRequestMethod("POST");
      try {
        if (request.getResponseCode() != HttpURLConnection.HTTP_OK) {
          throw new IllegalStateException(
              new BufferedReader(new InputStreamReader(request.getErrorStream(), UTF_8))
                  .readLine());
        }
      } finally {
        request.disconnect();
      }
    } catch (IOException | URISyntaxException e) {
      throw new IllegalStateException("Heirloom's JVM does not answer: " + e.getMessage(), e);
    }
  }

  /** The child takes the end of its input as the order to stop. */
  void close() {
    try {
      process.getOutputStream().close();
      if (!process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS)) {
        process.destroyForcibly();
      }
    } catch (IOException e) {
      process.destroyForcibly();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
