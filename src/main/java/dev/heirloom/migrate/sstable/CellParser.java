package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Layout;
import dev.heirloom.model.Slice;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import java.io.IOException;

/** Parses a Data.db from before 3.0, whose rows are lists of cells. */
record CellParser(Input in, Format format, CellShape shape, Atom.Sink sink) {
  private static final int VALUE = 0x00;
  private static final int TOMBSTONE = 0x01;
  private static final int EXPIRING = 0x02;
  private static final int COUNTER = 0x04;
  private static final int RANGE_TOMBSTONE = 0x10;

  /** Parses what follows a row's key. */
  void parseRow() throws IOException {
    if (!format.isAtLeast(Format.JA)) {
      parseCountedRow();
      return;
    }
    DeletionTime.read(in).applyTo(Slice.ALL, sink);
    for (Bytes name = in.shortBytes(); !name.isEmpty(); name = in.shortBytes()) {
      sink.add(atom(name));
    }
  }

  private void parseCountedRow() throws IOException {
    long end = in.int64() + in.position();
    if (!format.isAtLeast(Format.IA)) {
      // A bloom filter and an index of the row's names.
      in.skip(in.int32());
      in.skip(in.int32());
    }
    DeletionTime.read(in).applyTo(Slice.ALL, sink);
    for (int items = in.count(in.int32(), 1); items > 0; items--) {
      if (shape.layout() == Layout.SUPER) {
        parseSuperColumn();
      } else {
        sink.add(atom(in.shortBytes()));
      }
    }
    in.expectPosition(end);
  }

  private void parseSuperColumn() throws IOException {
    Bytes name = in.shortBytes();
    DeletionTime.read(in).applyTo(Slice.under(Composite.of(name)), sink);
    for (int cells = in.count(in.int32(), 1); cells > 0; cells--) {
      sink.add(atom(Composite.of(name, in.shortBytes()).encode()));
    }
  }

  private Atom atom(Bytes name) throws IOException {
    int flags = in.unsignedByte();
    return switch (flags) {
      case VALUE -> value(name, 0, Cell.NEVER);
      case EXPIRING -> value(name, in.int32(), in.int32());
      case TOMBSTONE -> tombstone(name);
      case COUNTER -> counter(name);
      case RANGE_TOMBSTONE -> range(name);
      default -> throw damaged("a cell of unknown kind " + flags + " before byte " + in.position());
    };
  }

  private Atom value(Bytes name, int ttl, long expiresAt) throws IOException {
    long timestamp = in.int64();
    return new Atom.Value(new Cell(name, in.longBytes(), timestamp, ttl, expiresAt));
  }

  private Atom tombstone(Bytes name) throws IOException {
    long timestamp = in.int64();
    if (in.int32() != Integer.BYTES) {
      throw damaged("a deletion without its time before byte " + in.position());
    }
    return Atom.Deletion.ofCell(name, timestamp, in.int32());
  }

  private Atom counter(Bytes name) throws IOException {
    long lastDeletion = in.int64();
    long timestamp = in.int64();
    return new Atom.Counter(name, in.longBytes(), timestamp, lastDeletion);
  }

  /** To these releases an empty end is not open: such a range deletes its start alone. */
  private Atom range(Bytes first) throws IOException {
    Bytes last = in.shortBytes();
    DeletionTime deletion = DeletionTime.read(in);
    Slice slice = last.isEmpty() ? Slice.only(first) : new Slice(first, last);
    return Atom.Deletion.ofRange(slice, deletion.timestamp(), deletion.second());
  }
}
