package dev.heirloom.migration;

import dev.heirloom.cli.Main;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.Project;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** {@code heirloom serve} in a JVM of its own. Closing it kills it. */
record ServeProcess(Process process, String host, int port) implements AutoCloseable {
  static ServeProcess start(
      String host, int port, Map<String, String> environment, List<String> options)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(Project.JAVA, "-XX:+UseSerialGC", "-Xmx256m"));
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(List.of("serve", "--listen=" + host, "--port=" + port));
    command.addAll(options);
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().putAll(environment);
    Process process =
        builder.redirectOutput(Redirect.DISCARD).redirectError(Redirect.INHERIT).start();
    Ports.awaitListener(process, host, port);
    return new ServeProcess(process, host, port);
  }

  HeirloomClient connect(String keyspace) {
    return HeirloomClient.connect(ConnectionSettings.of(host, port).withKeyspace(keyspace));
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
