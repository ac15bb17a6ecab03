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
  V1_0("1.0.12"),
  V1_1("1.1.12"),
  V1_2("1.2.19"),
  /** The reference for CQL 2. */
  V2_0("2.0.17"),
  V2_1("2.1.22"),
  /** The last with the Thrift storage engine, and the reference for the Thrift API. */
  V2_2("2.2.19"),
  V3_0("3.0.30"),
  /** The last with Thrift, and the reference for CQL3. */
  V3_11("3.11.19"),
  V4_0("4.0.19"),
  V4_1("4.1.10"),
  /** CQL only. It also starts on a directory that 3.11 wrote. */
  V5_0("5.0.9");

  static final Path FILES = Project.ROOT.resolve("src/test/cassandra");

  private final String version;

  Release(String version) {
    this.version = version;
  }

  /** The release of which a version such as 1.2.4 is a patch. */
  public static Release of(String version) {
    return valueOf("V" + version.substring(0, version.lastIndexOf('.')).replace('.', '_'));
  }

  public String version() {
    return version;
  }

  public boolean hasThrift() {
    return !isAtLeast(V4_0);
  }

  public boolean isAtLeast(Release other) {
    return compareTo(other) >= 0;
  }

  /** The release's jars and all that they need. */
  public List<Path> jars() {
    return jars(version);
  }

  synchronized List<Path> jars(String patch) {
    Path list = Project.ROOT.resolve("target/cassandra/" + patch + ".classpath");
    try {
      if (!Files.exists(list) || lastChange(list) < lastChange(FILES.resolve("pom.xml"))) {
        resolveInto(list, patch);
      }
      return Stream.of(Files.readString(list).split(File.pathSeparator)).map(Path::of).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long lastChange(Path file) throws IOException {
    return Files.getLastModifiedTime(file).toMillis();
  }

  private void resolveInto(Path list, String patch) throws IOException {
    Files.deleteIfExists(list);
    ProcessBuilder command =
        new ProcessBuilder(
            "mvn",
            "--batch-mode",
            "--quiet",
            "--file=" + FILES.resolve("pom.xml"),
            "-Drelease=" + patch,
            "-Dthrift=" + hasThrift(),
            "-Dmdep.outputFile=" + list,
            "dependency:build-classpath");
    Process maven = command.redirectErrorStream(true).start();
    String output = new String(maven.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    if (maven.onExit().join().exitValue() != 0) {
      throw new IOException("Maven could not fetch Cassandra " + patch + ":\n" + output);
    }
  }
}
