package dev.heirloom.migrate.copy;

import static java.util.Objects.requireNonNull;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;

/** How far a copy has got in each share of each table, kept in a file until the copy ends. */
public final class Bookmarks {
  private static final Duration SAVE_EVERY = Duration.ofSeconds(1);
  private static final String JOB = "job";
  private static final String STARTED = "started";

  private final Path file;
  private final Consumer<String> warnings;
  private final Properties marks = new Properties();
  private Instant savedAt = Instant.now();
  private boolean hasWarned;
  private boolean isDiscarded;

  private Bookmarks(Path file, Consumer<String> warnings) {
    this.file = file;
    this.warnings = warnings;
  }

  /** Takes up what the file holds, unless {@code restarts}. It must be of the same job. */
  public static Bookmarks open(Path file, UUID job, boolean restarts, Consumer<String> warnings)
      throws IOException {
    Bookmarks bookmarks = new Bookmarks(file, warnings);
    Properties marks = bookmarks.marks;
    if (Files.exists(file) && Files.size(file) > 0) {
      try (InputStream in = Files.newInputStream(file)) {
        marks.load(in);
      }
      if (!job.toString().equals(marks.getProperty(JOB))) {
        throw new MoveException(
            file + " is not the state of a copy with these servers and options");
      }
    }
    if (marks.isEmpty() || restarts) {
      marks.clear();
      marks.setProperty(JOB, job.toString());
      marks.setProperty(STARTED, Instant.now().truncatedTo(ChronoUnit.SECONDS).toString());
    } else {
      warnings.accept(
          "Going on with the copy that started at %s. Rows that it finished are not read again; --restart reads all."
              .formatted(marks.getProperty(STARTED)));
    }
    return bookmarks;
  }

  /** The key of the last row that is known to be copied. */
  synchronized Optional<Bytes> get(String table, int share) {
    return Optional.ofNullable(marks.getProperty(table + "." + share)).map(Bytes::ofHex);
  }

  synchronized void put(String table, int share, Bytes key) {
    marks.setProperty(table + "." + share, key.toHex());
    if (Duration.between(savedAt, Instant.now()).compareTo(SAVE_EVERY) >= 0) {
      save();
    }
  }

  /** A file that cannot be written costs only time after an interruption, so the copy goes on. */
  synchronized void save() {
    savedAt = Instant.now();
    if (isDiscarded || marks.keySet().equals(Set.of(JOB, STARTED))) {
      return;
    }
    try {
      Path directory = Files.createDirectories(requireNonNull(file.toAbsolutePath().getParent()));
      Path partial = Files.createTempFile(directory, file.getFileName() + ".", ".partial");
      try (OutputStream out = Files.newOutputStream(partial)) {
        marks.store(out, "How far heirloom copy has got");
      }
      Files.move(partial, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      if (!hasWarned) {
        warnings.accept(
            "Cannot write %s, so an interrupted copy will start again; choose a file with --state."
                .formatted(file));
      }
      hasWarned = true;
    }
  }

  /** Makes the next run read everything. */
  synchronized void discard() {
    isDiscarded = true;
    try {
      if (Files.exists(file)) {
        Files.delete(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
