package dev.heirloom.testing;

import java.nio.file.Path;
import java.util.spi.ToolProvider;

/** The two classes that go before Cassandra's own on a node's class path. */
final class Adapters {
  static final Path CLASSES = compile();

  private Adapters() {}

  private static Path compile() {
    Path classes = Project.ROOT.resolve("target/cassandra/classes");
    String[] arguments = {
      "-proc:none",
      "-d",
      classes.toString(),
      Release.FILES.resolve("Locks.java").toString(),
      Release.FILES.resolve("TetheredNode.java").toString()
    };
    if (ToolProvider.findFirst("javac").orElseThrow().run(System.out, System.err, arguments) != 0) {
      throw new IllegalStateException("The sources in " + Release.FILES + " do not compile");
    }
    return classes;
  }
}
