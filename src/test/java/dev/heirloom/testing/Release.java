package dev.heirloom.testing;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A release of Apache Cassandra whose jars Maven fetches on first use. */
public enum Release {
  /** The last with the Thrift storage engine, and the reference for the Thrift API. */
  V2_2("2.2.19", true),
  /** The last with Thrift, and the reference for CQL3. */
  V3_11("3.11.19", true),
  /** CQL only. It also starts on a directory that 3.11 wrote. */
  V5_0("5.0.9", false);

  static final Path FILES = Project.ROOT.resolve("src/test/cassandra");

  private final String version;
  private final boolean hasThrift;

  Release(String version, boolean hasThrift) {
    this.version = version;
    this.hasThrift = hasThrift;
  }

  public String version() {
    return version;
  }

  public boolean hasThrift() {
    return hasThrift;
  }

  /** The release's jars and all that they need. */
  public synchronized List<Path> jars() {
    Path list = Project.ROOT.resolve("target/cassandra/" + version + ".classpath");
    try {
      if (!Files.exists(list) || lastChange(list) < lastChange(FILES.resolve("pom.xml"))) {
        resolveInto(list);
      }
      return Stream.of(Files.readString(list).split(File.pathSeparator)).map(Path::of).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long lastChange(Path file) throws IOException {
    return Files.getLastModifiedTime(file).toMillis();
  }

  private void resolveInto(Path list) throws IOException {
    Files.deleteIfExists(list);
    ProcessBuilder command =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--quiet",
            "--file=" + FILES.resolve("pom.xml"),
            "-Drelease=" + version,
            "-Dthrift=" + hasThrift,
            "-Dmdep.outputFile=" + list,
            "dependency:build-classpath");
    Process maven = command.redirectErrorStream(true).start();
    String output = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (maven.onExit().join().exitValue() != 0) {
      throw new IOException("Maven could not fetch Cassandra " + version + ":\n" + output);
    }
  }
}
