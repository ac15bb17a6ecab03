package dev.heirloom.operations;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * Prefixes that run a command with a mount that no other process sees. Where that is not allowed,
 * the test is skipped.
 */
final class Mounts {
  private Mounts() {}

  static List<String> smallDiskAt(Path path) throws InterruptedException {
    return mounting("-t tmpfs -o size=160m tmpfs", path);
  }

  static List<String> readOnly(Path path) throws InterruptedException {
    return mounting("-o bind,ro \"$0\"", path);
  }

  private static List<String> mounting(String what, Path path) throws InterruptedException {
    String script = "mount " + what + " \"$0\" && exec \"$@\"";
    List<String> prefix =
        List.of("unshare", "--map-root-user", "--mount", "sh", "-c", script, path.toString());
    assumeTrue(succeeds(prefix), "needs Linux, and the right to mount in a user namespace");
    return prefix;
  }

  private static boolean succeeds(List<String> prefix) throws InterruptedException {
    try {
      List<String> command = Stream.concat(prefix.stream(), Stream.of("true")).toList();
      return new ProcessBuilder(command).start().waitFor() == 0;
    } catch (IOException noSuchCommand) {
      return false;
    }
  }
}
