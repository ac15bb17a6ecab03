package dev.heirloom.testkit;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.csv.CsvMapping;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * The JVM that {@code ForkedHeirloom} starts. It reads its settings from standard input, and serves
 * until that closes, which the operating system sees to however the parent ends.
 */
public final class ChildServer {
  private final Heirloom.Builder settings = Heirloom.builder();
  private final List<Consumer<HeirloomClient>> steps = new ArrayList<>();

  /** The mapping of the next CSV file. Its parts come ahead of the file. */
  private CsvMapping mapping = new CsvMapping();

  private ChildServer() {}

  public static void main(String[] none) throws IOException {
    DataInputStream parent = new DataInputStream(System.in);
    ChildServer child = new ChildServer();
    try {
      for (List<String> setting = read(parent); !setting.isEmpty(); setting = read(parent)) {
        child.apply(setting.get(0), setting.subList(1, setting.size()).toArray(String[]::new));
      }
      child.serveUntilClosed(parent);
    } catch (SetUpFile.Failure | IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(1);
    }
  }

  /** A setting is a count of words, and then its name and values. One of no words is the last. */
  private static List<String> read(DataInputStream parent) throws IOException {
    List<String> words = new ArrayList<>();
    for (int left = parent.readInt(); left > 0; left--) {
      words.add(parent.readUTF());
    }
    return words;
  }

  private void apply(String name, String[] values) {
    switch (name) {
      case "clusterName" -> settings.clusterName(values[0]);
      case "datacenter" -> settings.datacenter(values[0]);
      case "withNativePort" -> settings.nativePort(0);
      case "partitioner" -> settings.partitioner(values[0]);
      case "release" -> settings.release(values[0]);
      case "script" -> steps.add(file(values).asScript());
      case "rowKey" -> mapping.rowKey(values[0]);
      case "key" -> mapping.key(values);
      case "superColumn" -> mapping.superColumn(values);
      case "name" -> mapping.name(values);
      case "value" -> mapping.value(values);
      case "columns" -> mapping.columns(values);
      case "csv" -> {
        steps.add(file(values).asCsv(values[2], mapping));
        mapping = new CsvMapping();
      }
      default -> throw new IllegalArgumentException("There is no setting " + name);
    }
  }

  /** The parent gives a file's name, and the URL at which its own class loader or disk has it. */
  private static SetUpFile file(String[] values) {
    return new SetUpFile(values[0], () -> URI.create(values[1]).toURL().openStream());
  }

  private void serveUntilClosed(DataInputStream parent) throws IOException {
    try (TemporaryServer server = new TemporaryServer(settings, steps);
        ControlPort control = new ControlPort(server, 0)) {
      // Ctrl-C in a terminal reaches this process as well as its parent.
      Runtime.getRuntime().addShutdownHook(new Thread(server::close));
      server.reset();
      System.out.println(control.announcement());
      parent.transferTo(OutputStream.nullOutputStream());
    }
  }
}
