package dev.heirloom.access;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The users in a file, which may change while a server runs. */
final class CurrentUsers {
  private static final Logger LOG = LoggerFactory.getLogger(CurrentUsers.class);
  private static final long NANOS_BETWEEN_LOOKS = Duration.ofSeconds(1).toNanos();

  private final Path file;
  private volatile Map<String, User> users;
  private volatile long lookedAt = System.nanoTime();
  private List<?> version;
  private @Nullable String lastFailure;

  CurrentUsers(Path file) throws IOException {
    this.file = file;
    this.version = versionOf(file);
    this.users = UsersFile.read(file);
  }

  /** A user as they were at most a second ago. This is cheap enough for every call. */
  @Nullable User find(String name) {
    if (System.nanoTime() - lookedAt > NANOS_BETWEEN_LOOKS) {
      refresh();
    }
    return users.get(name);
  }

  /** Reads the file if it has changed. One that cannot be read changes nothing. */
  synchronized void refresh() {
    try {
      List<?> found = versionOf(file);
      if (!found.equals(version)) {
        users = UsersFile.read(file);
        version = found;
        LOG.info("Read the changed users file {}", file);
      }
      lastFailure = null;
    } catch (IOException e) {
      if (!Objects.equals(e.toString(), lastFailure)) {
        lastFailure = e.toString();
        LOG.error(
            "Keeping the users as they were, since their file cannot be read: {}", lastFailure);
      }
    }
    lookedAt = System.nanoTime();
  }

  private static List<?> versionOf(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    return Arrays.asList(attributes.fileKey(), attributes.lastModifiedTime(), attributes.size());
  }
}
