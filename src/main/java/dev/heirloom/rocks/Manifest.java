package dev.heirloom.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.heirloom.rocks.Keys.Span;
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
import org.jspecify.annotations.Nullable;

/**
 * RocksDB's list of its table files. RocksDB deletes any file that the list lacks, so we read the
 * list before it does. The list is a {@link RecordFile} of edits, each a series of tagged fields.
 */
final class Manifest {
  private static final String CURRENT = "CURRENT";
  private static final String NAME = "MANIFEST-\\d+";

  /** Higher than any number of a file or a write. */
  private static final long AFTER_ALL = 1L << 50;

  /** RocksDB follows each key with its kind and its sequence number. */
  private static final Bytes KEY_SUFFIX = Bytes.ofHex("0100000000000000");

  private static final int COMPARATOR = 1;
  private static final int FIRST_LOG = 2;
  private static final int NEXT_FILE = 3;
  private static final int LAST_SEQUENCE = 4;
  private static final int DELETED_TABLE = 6;
  private static final int PREVIOUS_LOG = 9;
  private static final int OLDEST_LOG_KEPT = 10;
  private static final int NEW_TABLE = 103;
  private static final int END_OF_TABLE = 1;
  private static final int EPOCH = 13;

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

  /** A table file's size and keys, and the field that put it on the list. */
  private record Listed(long bytes, Span keys, Bytes field) {}

  /** Reads the list that the file CURRENT names, as far as it is sound. */
  Manifest(Path database) throws IOException {
    this(database, current(database));
  }

  private Manifest(Path database, Path path) throws IOException {
    this.database = database;
    this.file = RecordFile.read(path, this::apply);
  }

  /** A list of nothing. */
  private Manifest(Path database, RecordFile file) {
    this.database = database;
    this.file = file;
  }

  /** The last list that was made, whatever CURRENT says. Null if none gets past its beginning. */
  static @Nullable Manifest newestIn(Path database) throws IOException {
    Manifest newest = null;
    for (Path path : Directories.contents(database)) {
      if (Directories.nameOf(path).matches(NAME)) {
        Manifest list = new Manifest(database, path);
        newest =
            list.hasBeginning() && (newest == null || list.nextFile > newest.nextFile)
                ? list
                : newest;
      }
    }
    return newest;
  }

  /**
   * A list for reading only, which says that each file in the directory may hold any key. The
   * sequence numbers within the files decide which value of a key is the newest.
   */
  static Manifest ofAllTablesIn(Path database) throws IOException {
    Manifest all = new Manifest(database, new RecordFile(database, 0, RecordFile.Tail.NONE));
    all.firstLog = 0;
    all.nextFile = AFTER_ALL;
    all.lastSequence = AFTER_ALL;
    for (Path table : TableFiles.in(database)) {
      long sequence = TableFiles.lastSequence(table).orElse(0);
      ByteSink field = new ByteSink();
      putNumbers(field, NEW_TABLE, 0, TableFiles.numberOf(table), Files.size(table));
      putString(field, new ByteSink().putByte(0).put(KEY_SUFFIX).view());
      putString(field, new ByteSink().putInt(-1).put(KEY_SUFFIX).view());
      ByteSink age = new ByteSink();
      putNumbers(age, (sequence << 16) + all.tables.size() + 1);
      putNumbers(field, 0, sequence, EPOCH);
      putString(field, age.view());
      putNumbers(field, END_OF_TABLE);
      all.apply(field.view());
    }
    return all;
  }

  Manifest without(Path table) {
    Manifest rest = new Manifest(database, file);
    rest.firstLog = firstLog;
    rest.nextFile = nextFile;
    rest.lastSequence = lastSequence;
    rest.tables.putAll(tables);
    rest.tables.remove(table);
    return rest;
  }

  Span keysOf(Path table) {
    return requireNonNull(tables.get(table)).keys;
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
    putNumbers(edit, FIRST_LOG, firstLog, NEXT_FILE, nextFile, LAST_SEQUENCE, lastSequence);
    tables.values().forEach(table -> edit.put(table.field));
    String name = "MANIFEST-000001";
    RecordFile.write(directory.resolve(name), edit.view());
    Files.writeString(directory.resolve(CURRENT), name + "\n");
  }

  /** An unfinished last edit passes. If it was needed, some file that it replaced is missing. */
  void verify() throws IOException {
    if (file.tail() == RecordFile.Tail.DAMAGED || !hasBeginning()) {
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

  private boolean hasBeginning() {
    return firstLog >= 0 && nextFile >= 0;
  }

  private static Path current(Path database) throws IOException {
    Path current = database.resolve(CURRENT);
    if (!Files.exists(current)) {
      throw new DamageException(current, "is missing");
    }
    String name = Files.readString(current, ISO_8859_1);
    if (!name.matches(NAME + "\n")) {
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
          Span keys = new Span(key(fields), Keys.join(key(fields), Bytes.ofHex("00")));
          skipRestOfTable(fields);
          tables.put(table, new Listed(bytes, keys, edit.slice(start, fields.position())));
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

  /** Its first and last sequence number, and then tagged strings. */
  private static void skipRestOfTable(ByteBuffer fields) {
    number(fields);
    number(fields);
    while (number(fields) != END_OF_TABLE) {
      string(fields);
    }
  }

  private static Bytes key(ByteBuffer fields) {
    Bytes key = string(fields);
    return key.slice(0, key.length() - KEY_SUFFIX.length());
  }

  private static Bytes string(ByteBuffer fields) {
    byte[] string = new byte[(int) number(fields)];
    fields.get(string);
    return Bytes.wrap(string);
  }

  private static void putString(ByteSink edit, Bytes string) {
    putNumbers(edit, string.length());
    edit.put(string);
  }

  private static void putNumbers(ByteSink edit, long... numbers) {
    for (long number : numbers) {
      long rest = number;
      for (; rest >= 0x80; rest >>>= 7) {
        edit.putByte((int) rest | 0x80);
      }
      edit.putByte((int) rest);
    }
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
