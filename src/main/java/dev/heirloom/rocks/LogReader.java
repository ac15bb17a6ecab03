package dev.heirloom.rocks;

import dev.heirloom.type.Bytes;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Reads a {@link CommitLog}'s files, and changes none. A defect before the synced position is
 * damage, which it notes and reads past. A defect after it is what a power cut leaves, and ends the
 * log: nothing later was promised to last, and what remains is a whole prefix of the writes.
 */
final class LogReader {
  private final Path directory;
  private final String manifest;

  /** False for a database that is new or of format 1, and so may have no log yet. */
  private final boolean isExpected;

  private final List<DamageException> damage = new ArrayList<>();
  private long synced;
  private long position;

  /** Takes a record's payload, and the position just after the record. */
  @FunctionalInterface
  interface Receiver {
    void accept(Bytes payload, long end);
  }

  /**
   * Prepares to read the records that {@code database} does not hold. {@code manifest} names its
   * list of files, for messages.
   */
  LogReader(Path directory, Database database, String manifest) {
    OptionalLong folded = Fold.positionIn(database);
    this.directory = directory;
    this.manifest = manifest;
    this.isExpected = folded.isPresent();
    this.position = folded.orElse(0);
  }

  /** Gives out every sound record. */
  void read(Receiver receiver) throws IOException {
    NavigableMap<Long, Path> all = CommitLog.segmentsIn(directory);
    if (all.isEmpty() && !isExpected) {
      return;
    }
    try {
      synced = CommitLog.syncedPosition(directory);
    } catch (DamageException e) {
      damage.add(e);
    }
    if (all.isEmpty() && synced > 0) {
      damage.add(new DamageException(directory, "has lost its write log (*.log)"));
    }
    Long first = all.floorKey(position);
    long mayStartAt = position;
    for (Map.Entry<Long, Path> segment : all.tailMap(first == null ? 0 : first).entrySet()) {
      long start = segment.getKey();
      if (start > mayStartAt) {
        if (position >= synced) {
          break;
        }
        damage.add(
            new DamageException(
                segment.getValue(),
                "does not follow what is stored: writes before it are missing from the log, or from "
                    + manifest));
      }
      position = Math.max(position, start);
      Long next = all.higherKey(start);
      read(segment.getValue(), start, next == null ? Long.MAX_VALUE : next - 1, receiver);
      mayStartAt = position + 1;
    }
  }

  /** After reading, where the log ends. */
  long position() {
    return position;
  }

  List<DamageException> damage() {
    return damage;
  }

  void refuseDamage() throws DamageException {
    if (!damage.isEmpty()) {
      throw damage.get(0);
    }
  }

  /** Reads a segment that reaches no further than {@code limit}. */
  private void read(Path file, long start, long limit, Receiver receiver) throws IOException {
    long end = Math.min(limit, start + Files.size(file));
    long promised = Math.min(limit, synced);
    try (InputStream in = new BufferedInputStream(Files.newInputStream(file), 1 << 16)) {
      in.skipNBytes(Math.min(position, end) - start);
      boolean wasSound = true;
      while (position < end) {
        long at = position;
        Bytes payload = next(in, end);
        if (payload != null) {
          receiver.accept(payload, position);
        } else if (at >= promised) {
          position = at;
          return;
        } else if (wasSound) {
          damage.add(new DamageException(file, "has a bad record at byte " + (at - start)));
        }
        wasSound = payload != null;
      }
    }
    // The last file may also be whole, with its successor gone.
    if (position < promised) {
      damage.add(
          new DamageException(
              file, "ends at byte " + (end - start) + ", before the last write that was synced"));
      position = promised;
    }
  }

  /** Moves past a record. Where a header is bad it moves one byte on, in search of the next. */
  private @Nullable Bytes next(InputStream in, long end) throws IOException {
    in.mark(CommitLog.HEADER_BYTES);
    Bytes header = Bytes.wrap(in.readNBytes(CommitLog.HEADER_BYTES));
    long room = end - position - CommitLog.HEADER_BYTES;
    if (room <= 0 || !CommitLog.isHeaderAt(position, header) || header.getInt(0) > room) {
      in.reset();
      in.skipNBytes(1);
      position++;
      return null;
    }
    byte[] payload = new byte[header.getInt(0)];
    position += CommitLog.HEADER_BYTES + in.readNBytes(payload, 0, payload.length);
    return CommitLog.checksum(Bytes.wrap(payload)) == header.getInt(Integer.BYTES)
        ? Bytes.wrap(payload)
        : null;
  }
}
