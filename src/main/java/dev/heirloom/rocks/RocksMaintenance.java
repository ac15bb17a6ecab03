package dev.heirloom.rocks;

import dev.heirloom.model.Timestamps;
import dev.heirloom.rocks.Admin.Request;
import dev.heirloom.rocks.DataDirectory.Snapshot;
import dev.heirloom.rocks.DatabaseOptions.Opening;
import dev.heirloom.syntax.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the commands do with a data directory. Those that can, ask its server if one is running. */
public final class RocksMaintenance {
  /**
   * What a check found.
   *
   * @param problems the first few; none if the store is sound
   */
  public record Report(
      int tables, long rows, long cells, long indexEntries, List<String> problems) {}

  @FunctionalInterface
  private interface Copier<T> {
    T copy(Snapshot snapshot) throws IOException;
  }

  private RocksMaintenance() {}

  /** Whether a store was ever made in {@code path}. */
  public static boolean holdsStore(Path path) {
    return new DataDirectory(path).exists();
  }

  /** What to tell someone whose data directory is damaged. */
  public static String remedyFor(Path path) {
    return new DataDirectory(path).remedy();
  }

  /** Verifies every checksum, the order of all cells, and that indexes match their rows. */
  public static Report check(Path path) throws IOException {
    try (DataDirectory directory = new DataDirectory(path)) {
      return directory.inspect(
          Opening.SHADOW,
          (database, shadow) -> {
            Report found = RocksStore.check(directory, database);
            List<String> problems = found.problems.stream().map(shadow::withRealPaths).toList();
            return new Report(found.tables, found.rows, found.cells, found.indexEntries, problems);
          });
    }
  }

  /** Rewrites all files, so that they take the least space. */
  public static void compact(Path path) throws IOException {
    try (RocksStore store = open(path)) {
      store.compact();
    }
  }

  /** Copies the store to {@code target}, which must be missing or empty. */
  public static void backup(Path path, Path target) throws IOException {
    Directories.requireEmpty(
        target, "is not empty: name a new directory, and use --keep to add to it each time");
    restore(path, target);
  }

  /** Copies a backup that is a data directory. */
  public static void restore(Path path, Path target) throws IOException {
    copy(
        path,
        snapshot -> {
          new DataDirectory(target).fill(snapshot.files());
          return target;
        });
  }

  /** Adds a generation to {@code target}, and deletes all but the newest {@code keep}. */
  public static Generations.Added backup(Path path, Generations target, int keep)
      throws IOException {
    return copy(path, snapshot -> target.add(snapshot, keep));
  }

  /** The tables that were truncated or dropped and are still kept, for people to read. */
  public static String listKept(Path path) throws IOException {
    try (Admin server = AdminSocket.connect(path);
        DataDirectory directory = new DataDirectory(path)) {
      if (server != null) {
        return server.ask(Request.LIST_KEPT, List.of());
      }
      return directory.inspect(
          Opening.SHADOW,
          (database, shadow) ->
              RocksStore.inspect(directory, database, settingsOf(path), systemClock(), damage -> {})
                  .kept()
                  .describe());
    }
  }

  /** Brings back the kept table that has this number or name, and says what was done. */
  public static String bringBack(Path path, String which, @Nullable String newName)
      throws IOException {
    return ask(
        path, Request.BRING_BACK, Stream.of(which, newName).filter(Objects::nonNull).toList());
  }

  /** Frees the kept tables that have this number or name, or all, and says what was done. */
  public static String freeKept(Path path, @Nullable String which) throws IOException {
    return ask(path, Request.FREE_KEPT, Stream.ofNullable(which).toList());
  }

  /**
   * A server only makes a checkpoint inside its directory, and this process copies that. The server
   * may be unable to write to the target, or may see something else under the same path.
   */
  private static <T> T copy(Path path, Copier<T> copier) throws IOException {
    try (Admin server = AdminSocket.connect(path)) {
      Path source = server == null ? path : path.resolve(server.ask(Request.CHECKPOINT, List.of()));
      T result;
      try (DataDirectory directory = new DataDirectory(source)) {
        result = copier.copy(directory.snapshot());
      } catch (IOException e) {
        String message = Texts.describe(e).replace(source.toString(), path.toString());
        throw new IOException(message, e);
      }
      if (server != null) {
        server.ask(Request.BACKED_UP, List.of());
      }
      return result;
    }
  }

  private static String ask(Path path, Request request, List<String> arguments) throws IOException {
    try (Admin server = AdminSocket.connect(path)) {
      if (server != null) {
        return server.ask(request, arguments);
      }
    }
    try (RocksStore store = open(path);
        Admin admin = new Admin.Local(store, () -> true)) {
      return admin.ask(request, arguments);
    }
  }

  private static RocksStore open(Path path) throws IOException {
    return RocksStore.open(path, settingsOf(path), systemClock());
  }

  private static RocksSettings settingsOf(Path path) throws IOException {
    return RocksSettings.DEFAULTS.withPartitioner(new DataDirectory(path).label().partitioner());
  }

  private static Timestamps systemClock() {
    return new Timestamps(InstantSource.system());
  }
}
