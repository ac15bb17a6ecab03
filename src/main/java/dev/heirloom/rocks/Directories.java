package dev.heirloom.rocks;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Steps on files and directories that must outlast a power cut. */
public final class Directories {
  /** What file systems and desktops put into a directory that its owner takes for empty. */
  private static final Set<String> CLUTTER = Set.of("lost+found", ".DS_Store");

  private Directories() {}

  /** Refuses a path unless it is missing or an empty directory. */
  static void requireEmpty(Path path, String otherwise) throws IOException {
    if (Files.exists(path) && !Files.isDirectory(path)) {
      throw new IOException(path + " is not a directory");
    }
    if (Files.exists(path) && !contents(path).isEmpty()) {
      throw new IOException(path + " " + otherwise);
    }
  }

  /** Makes a directory that only its owner can enter, or takes over an empty one. */
  static void createEmpty(Path path, String otherwise) throws IOException {
    requireEmpty(path, otherwise);
    Files.createDirectories(path);
    if (isPosix(path)) {
      Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }
    sync(path.resolve(".."));
  }

  /** A directory's entries in the order of their names, less the clutter. */
  static List<Path> contents(Path directory) throws IOException {
    try (Stream<Path> entries = Files.list(directory)) {
      return entries.filter(entry -> !CLUTTER.contains(nameOf(entry))).sorted().toList();
    }
  }

  static String nameOf(Path entry) {
    return String.valueOf(entry.getFileName());
  }

  /** After a crash the file has either its old text or the new. */
  static void replace(Path file, String text) throws IOException {
    rename(Files.writeString(partOf(file), text), file);
  }

  /** Where a file is written before it is whole. */
  static Path partOf(Path file) {
    return file.resolveSibling(nameOf(file) + ".part");
  }

  /** Syncs a file, and then its new name. */
  static void rename(Path from, Path to) throws IOException {
    sync(from);
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    sync(to.resolveSibling("."));
  }

  /** Deletes a file or a whole tree if it exists, and never follows a link. */
  public static void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> entries = Files.list(path)) {
        for (Path entry : entries.toList()) {
          delete(entry);
        }
      }
    }
    Files.deleteIfExists(path);
  }

  /** Windows can sync neither a directory nor a file that is open only for reading. */
  static void sync(Path entry) throws IOException {
    if (isPosix(entry)) {
      try (FileChannel channel = FileChannel.open(entry)) {
        channel.force(true);
      }
    }
  }

  static boolean isPosix(Path entry) {
    return Files.getFileAttributeView(entry, PosixFileAttributeView.class) != null;
  }
}
