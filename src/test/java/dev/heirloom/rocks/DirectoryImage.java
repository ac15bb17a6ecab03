package dev.heirloom.rocks;

import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The files of a directory at one moment, by their names within it. */
public record DirectoryImage(SortedMap<String, Bytes> files) {
  /** Reads until two readings agree, since a running store may be compacting. */
  public static DirectoryImage of(Path directory) throws IOException {
    DirectoryImage previous = null;
    while (true) {
      try {
        DirectoryImage image = read(directory);
        if (image.equals(previous)) {
          return image;
        }
        previous = image;
      } catch (NoSuchFileException deletedMeanwhile) {
        previous = null;
      }
    }
  }

  private static DirectoryImage read(Path directory) throws IOException {
    SortedMap<String, Bytes> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(directory)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        files.put(directory.relativize(file).toString(), Bytes.wrap(Files.readAllBytes(file)));
      }
    } catch (UncheckedIOException whileWalking) {
      throw whileWalking.getCause();
    }
    return new DirectoryImage(files);
  }

  byte[] get(String name) {
    return files.getOrDefault(name, Bytes.EMPTY).toArray().clone();
  }

  /** The files whose whole names match, and that have something in them. */
  List<String> named(String regex) {
    return files.keySet().stream()
        .filter(name -> name.matches(regex) && !files.get(name).isEmpty())
        .toList();
  }

  /** Null content deletes the file. */
  DirectoryImage with(String name, byte[] content) {
    SortedMap<String, Bytes> changed = new TreeMap<>(files);
    changed.compute(name, (same, old) -> content == null ? null : Bytes.wrap(content));
    return new DirectoryImage(changed);
  }

  /** Replaces whatever is at {@code directory}. */
  public Path writeTo(Path directory) throws IOException {
    Directories.delete(directory);
    Files.createDirectories(directory.resolve("rocksdb"));
    for (String name : files.keySet()) {
      Files.createDirectories(directory.resolve(name).getParent());
      Files.write(directory.resolve(name), files.get(name).toArray());
    }
    return directory;
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder();
    files.forEach(
        (name, bytes) ->
            text.append("%s %s #%x%n".formatted(name, bytes.length(), bytes.hashCode())));
    return text.toString();
  }
}
