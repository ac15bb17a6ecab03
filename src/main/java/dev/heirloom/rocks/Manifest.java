package dev.heirloom.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * RocksDB's list of its table files. RocksDB deletes any file that the list lacks, so we read the
 * list before it does. The list is a {@link RecordFile} of edits, each a series of tagged fields.
 */
final class Manifest {
  private static final String CURRENT = "CURRENT";

  private static final int COMPARATOR = 1;
  private static final int FIRST_LOG = 2;
  private static final int NEXT_FILE = 3;
  private static final int LAST_SEQUENCE = 4;
  private static final int DELETED_TABLE = 6;
  private static final int PREVIOUS_LOG = 9;
  private static final int OLDEST_LOG_KEPT = 10;
  private static final int NEW_TABLE = 103;
  private static final int END_OF_TABLE = 1;

  /** Tags from this one up are followed by a length, so that readers can skip them. */
  private static final int SKIPPABLE = 1 << 13;

  private static final int IDENTITY = SKIPPABLE + 1;

  private final Path database;
  private final Map<Path, Listed> tables = new LinkedHashMap<>();
  private final RecordFile file;
  private String identity = "";
  private long firstLog = -1;
  private long nextFile = -1;
  private long lastSequence = -1;

  /** A table file's size, and the field that put it on the list. */
  private record Listed(long bytes, Bytes field) {}

  /** Reads the list that the file CURRENT names, as far as it is sound. */
  Manifest(Path database) throws IOException {
    this.database = database;
    this.file = RecordFile.read(current(database), this::apply);
  }

  RecordFile file() {
    return file;
  }

  /** The same in all backups of a store, and in all that is restored from them. */
  String identity() {
    return identity;
  }

  /** RocksDB's logs with lower numbers than this are in the table files. */
  long firstLog() {
    return firstLog;
  }

  /** RocksDB numbers its writes. This is the last one in the table files. */
  long lastSequence() {
    return lastSequence;
  }

  Set<Path> tables() {
    return tables.keySet();
  }

  /** What a flush or a compaction was writing when it was cut off, unless the list is too short. */
  List<Path> unlistedTables() throws IOException {
    return TableFiles.in(database).stream().filter(table -> !tables.containsKey(table)).toList();
  }

  /** Writes a list of the same tables, and a CURRENT that names it, into another directory. */
  void writeTo(Path directory) throws IOException {
    ByteSink edit = new ByteSink();
    putField(edit, FIRST_LOG, firstLog);
    putField(edit, NEXT_FILE, nextFile);
    putField(edit, LAST_SEQUENCE, lastSequence);
    tables.values().forEach(table -> edit.put(table.field));
    String name = "MANIFEST-000001";
    RecordFile.write(directory.resolve(name), edit.view());
    Files.writeString(directory.resolve(CURRENT), name + "\n");
  }

  /** An unfinished last edit passes. If it was needed, some file that it replaced is missing. */
  void verify() throws IOException {
    if (file.tail() == RecordFile.Tail.DAMAGED || Math.min(firstLog, nextFile) < 0) {
      throw file.damage();
    }
    for (Map.Entry<Path, Listed> entry : tables.entrySet()) {
      Path table = entry.getKey();
      if (!Files.exists(table)) {
        throw lacks(table.toString());
      }
      if (Files.size(table) != entry.getValue().bytes) {
        throw new DamageException(
            table,
            "has %s bytes instead of %s".formatted(Files.size(table), entry.getValue().bytes));
      }
    }
  }

  /** Either {@code what} is gone, or the list has lost the edit that made it needless. */
  DamageException lacks(String what) {
    return file.tail() == RecordFile.Tail.NONE
        ? new DamageException(file.path(), "has lost its end, or " + what + " is missing")
        : file.damage();
  }

  private static Path current(Path database) throws IOException {
    Path current = database.resolve(CURRENT);
    if (!Files.exists(current)) {
      throw new DamageException(current, "is missing");
    }
    String name = Files.readString(current, ISO_8859_1);
    if (!name.matches("MANIFEST-\\d+\n")) {
      throw new DamageException(current, "is damaged");
    }
    Path manifest = database.resolve(name.strip());
    if (!Files.exists(manifest)) {
      throw new DamageException(current, "names " + manifest + ", which is missing");
    }
    return manifest;
  }

  private void apply(Bytes edit) {
    ByteBuffer fields = edit.toBuffer().slice();
    while (fields.hasRemaining()) {
      int start = fields.position();
      int tag = (int) number(fields);
      switch (tag) {
        case FIRST_LOG -> firstLog = Math.max(firstLog, number(fields));
        case NEXT_FILE -> nextFile = number(fields);
        case LAST_SEQUENCE -> lastSequence = Math.max(lastSequence, number(fields));
        case PREVIOUS_LOG, OLDEST_LOG_KEPT -> number(fields);
        case IDENTITY -> identity = string(fields).toUtf8();
        case DELETED_TABLE -> tables.remove(tableAt(fields));
        case NEW_TABLE -> {
          Path table = tableAt(fields);
          long bytes = number(fields);
          skipRestOfTable(fields);
          tables.put(table, new Listed(bytes, edit.slice(start, fields.position())));
        }
        default -> {
          if (tag != COMPARATOR && tag < SKIPPABLE) {
            throw new IllegalStateException("A MANIFEST has the unknown tag " + tag);
          }
          string(fields);
        }
      }
    }
  }

  /** Reads a level and a file's number. */
  private Path tableAt(ByteBuffer fields) {
    number(fields);
    return TableFiles.numbered(database, number(fields));
  }

  /** Its first and last key, its first and last sequence number, and then tagged strings. */
  private static void skipRestOfTable(ByteBuffer fields) {
    string(fields);
    string(fields);
    number(fields);
    number(fields);
    while (number(fields) != END_OF_TABLE) {
      string(fields);
    }
  }

  private static Bytes string(ByteBuffer fields) {
    byte[] string = new byte[(int) number(fields)];
    fields.get(string);
    return Bytes.wrap(string);
  }

  private static void putField(ByteSink edit, int tag, long value) {
    putNumber(edit, tag);
    putNumber(edit, value);
  }

  private static void putNumber(ByteSink edit, long number) {
    long rest = number;
    for (; rest >= 0x80; rest >>>= 7) {
      edit.putByte((int) rest | 0x80);
    }
    edit.putByte((int) rest);
  }

  /** Seven bits to a byte, the lowest first. */
  static long number(ByteBuffer fields) {
    long number = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = fields.get();
      number |= (next & 0x7fL) << shift;
      if (next >= 0) {
        return number;
      }
    }
  }
}
