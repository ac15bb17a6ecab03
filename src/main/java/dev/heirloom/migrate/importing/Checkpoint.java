package dev.heirloom.migrate.importing;

import com.google.gson.Gson;
import dev.heirloom.migrate.nodes.SourceTable;
import dev.heirloom.migrate.nodes.SourceTable.SourceFile;
import dev.heirloom.type.Bytes;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What has been imported into a table. The store keeps it with the table's data, as JSON whose
 * fields have these names. The first three are those of {@link SourceTable}.
 *
 * @param read the fingerprints of the files that are wholly in the store
 * @param unread those of the files that were to be read next, and may be partly in it
 */
record Checkpoint(
    String origin,
    @Nullable String history,
    long completeUntil,
    Set<String> read,
    Set<String> unread) {

  static Checkpoint before(SourceTable source) {
    return new Checkpoint(source.origin(), source.history(), 0, Set.of(), fingerprints(source));
  }

  static Checkpoint decode(Bytes json) {
    return new Gson().fromJson(json.toUtf8(), Checkpoint.class);
  }

  Bytes encode() {
    return Bytes.ofUtf8(new Gson().toJson(this));
  }

  /**
   * Why the source's new files cannot simply be added. Compaction replaces files all the time, and
   * that is harmless unless cells have left the source with no deletion to say so.
   */
  Optional<String> obstacleTo(SourceTable source, long now) {
    if (!origin.equals(source.origin())) {
      return Optional.of("it was made anew, or its replicas have moved");
    }
    Set<String> present = fingerprints(source);
    if (!present.containsAll(unread)) {
      return Optional.of("a file that was not read to its end is gone");
    }
    if (present.containsAll(read)) {
      return Optional.empty();
    }
    if (history == null || !history.equals(source.history())) {
      return Optional.of("files are gone, and it may have been truncated or altered");
    }
    if (now - source.definition().options().gcGraceSeconds() >= completeUntil) {
      return Optional.of("files are gone, and deletions may have been purged after gc_grace");
    }
    return Optional.empty();
  }

  boolean hasReadExactly(SourceTable source) {
    return read.equals(fingerprints(source));
  }

  Checkpoint continuedWith(SourceTable source) {
    Set<String> stillPresent = new TreeSet<>(read);
    stillPresent.retainAll(fingerprints(source));
    Checkpoint fresh = before(source);
    return new Checkpoint(origin, fresh.history, completeUntil, Set.of(), fresh.unread)
        .afterReading(stillPresent, source);
  }

  Checkpoint afterReading(Set<String> files, SourceTable source) {
    Set<String> nowRead = new TreeSet<>(read);
    nowRead.addAll(files);
    Set<String> nowUnread = new TreeSet<>(unread);
    nowUnread.removeAll(files);
    boolean isComplete = nowUnread.isEmpty() && source.hasAllFiles();
    long until = isComplete ? Math.max(completeUntil, source.completeUntil()) : completeUntil;
    return new Checkpoint(origin, history, until, nowRead, nowUnread);
  }

  private static Set<String> fingerprints(SourceTable source) {
    return source.files().stream().map(SourceFile::fingerprint).collect(Collectors.toSet());
  }
}
