package dev.heirloom.migrate.importing;

import dev.heirloom.testing.Project;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;

/**
 * The folders that real nodes left after {@link SampleWrites}, with their answers. {@link
 * SampleGenerator} writes them. Each node has the snapshot {@link #EARLY}, of the first half.
 *
 * @param name the versions that ran one after another, or {@link #RING}
 */
public record Sample(String name, Path directory) {

  static final String KEYSPACE = "Sample";
  static final String EARLY = "early";
  static final String RING = "ring";

  /** The one whose first files were compacted after the snapshot. */
  static final String COMPACTED = "2.0.17";

  private static final Path ARCHIVES = Project.ROOT.resolve("src/test/sstables");

  /** Compressed as a whole, the many small files take a third of the room. */
  private static final String SUFFIX = ".zip.gz";

  static void pack(String name, Map<String, byte[]> files) throws IOException {
    Path archive = Files.createDirectories(ARCHIVES).resolve(name + SUFFIX);
    try (ZipOutputStream zip =
        new ZipOutputStream(new GZIPOutputStream(Files.newOutputStream(archive)))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (Map.Entry<String, byte[]> file : files.entrySet()) {
        zip.putNextEntry(new ZipEntry(file.getKey()));
        zip.write(file.getValue());
      }
    }
  }

  static Stream<String> names() throws IOException {
    try (Stream<Path> archives = Files.list(ARCHIVES)) {
      return archives
          .map(archive -> archive.getFileName().toString().replace(SUFFIX, ""))
          .sorted()
          .toList()
          .stream();
    }
  }

  public static Sample unpack(String name, Path parent) throws IOException {
    Path directory = parent.resolve(name);
    try (ZipInputStream zip =
        new ZipInputStream(
            new GZIPInputStream(Files.newInputStream(ARCHIVES.resolve(name + SUFFIX))))) {
      for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
        Path file = directory.resolve(entry.getName());
        Files.createDirectories(file.getParent());
        Files.copy(zip, file);
      }
    }
    return new Sample(name, directory);
  }

  /** The release that the workload was made for. */
  static Release releaseOf(String name) {
    return name.equals(RING) ? Release.V2_0 : Release.of(name.split("\\+")[0]);
  }

  List<Path> nodes() {
    return IntStream.rangeClosed(1, name.equals(RING) ? 3 : 1)
        .mapToObj(node -> directory.resolve("node" + node))
        .toList();
  }

  /** A new data directory, whose clock stands at the moment of the answers. */
  Imported target() throws IOException {
    return new Imported(
        Files.createTempDirectory(directory, "imported"),
        Instant.parse(Files.readString(directory.resolve("moment"))));
  }

  /** The live files of a table whose names end so, the oldest first. */
  public List<Path> files(String table, String component) throws IOException {
    try (Stream<Path> paths = Files.walk(directory)) {
      return paths
          .filter(
              path ->
                  path.toString()
                      .matches(".*/%s/%s(-\\w+)?[-/][^/]*%s".formatted(KEYSPACE, table, component)))
          .filter(path -> !path.toString().matches(".*(/snapshots/|\\.by_).*"))
          .sorted()
          .toList();
    }
  }

  void assertAnswersOf(Imported imported) throws IOException {
    Answers.assertSame(
        imported.answers(releaseOf(name), KEYSPACE),
        Files.readAllLines(directory.resolve("answers")),
        name);
  }
}
