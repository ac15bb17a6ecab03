package dev.heirloom.testing;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Runs Cassandra until standard input ends, so that a node never outlives a killed test JVM. Its
 * argument is the main class.
 *
 * <p>It stands in for nodetool too. Each line of input is a file, a tab and a command. The file is
 * made once the command is done, and holds its failure if there was one.
 */
public final class TetheredNode {
  private static final String[] ALL_TABLES = {};

  private TetheredNode() {}

  public static void main(String[] args) throws Exception {
    Thread tether = new Thread(TetheredNode::obeyInput, "tether");
    tether.setDaemon(true);
    tether.start();
    Class.forName(args[0]).getMethod("main", String[].class).invoke(null, (Object) new String[0]);
  }

  private static void obeyInput() {
    ExecutorService worker = Executors.newSingleThreadExecutor();
    new BufferedReader(new InputStreamReader(System.in))
        .lines()
        .map(line -> line.split("\t"))
        .forEach(fields -> worker.submit(() -> answer(Path.of(fields[0]), fields[1].split(" "))));
    Runtime.getRuntime().halt(1);
  }

  private static Path answer(Path file, String[] words) throws Exception {
    String failure = "";
    try {
      run(words[0], Arrays.copyOfRange(words, 1, words.length));
    } catch (Exception e) {
      e.printStackTrace();
      failure = e + ", caused by " + e.getCause();
    }
    return Files.move(Files.writeString(Path.of(file + ".new"), failure), file);
  }

  private static void run(String command, String[] arguments) throws Exception {
    switch (command) {
      case "drain" -> call("drain");
      case "flush" -> call("force(Table|Keyspace)Flush", arguments[0], ALL_TABLES);
      case "disableautocompaction" -> call("disableAutoCompaction", arguments[0], ALL_TABLES);
      case "snapshot" ->
          call("takeSnapshot", arguments[0], Arrays.copyOfRange(arguments, 1, arguments.length));
      case "compact" -> {
        // Later releases ask first whether to split the output.
        try {
          call("force(Table|Keyspace)Compaction", arguments[0], ALL_TABLES);
        } catch (NoSuchMethodException newer) {
          call("forceKeyspaceCompaction", false, arguments[0], ALL_TABLES);
        }
      }
      case "upgradesstables" -> {
        for (Object keyspace : (List<?>) call("getKeyspaces")) {
          call("upgradeSSTables", keyspace, true, 1, ALL_TABLES);
        }
      }
      default -> throw new IllegalArgumentException(command);
    }
  }

  /**
   * Calls the method of StorageService with this many parameters, of which the last lists names.
   */
  private static Object call(String namePattern, Object... arguments) throws Exception {
    Class<?> service = Class.forName("org.apache.cassandra.service.StorageService");
    for (Method method : service.getMethods()) {
      Class<?>[] types = method.getParameterTypes();
      if (method.getName().matches(namePattern)
          && types.length == arguments.length
          && (types.length == 0 || types[types.length - 1] == String[].class)) {
        return method.invoke(service.getField("instance").get(null), arguments);
      }
    }
    throw new NoSuchMethodException(namePattern);
  }
}
