package dev.heirloom.migrate.importing;

import dev.heirloom.migrate.sstable.Atom;
import dev.heirloom.model.Table;
import dev.heirloom.rocks.BulkWriter;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers cells and deletions into writes of a bounded size, however long a row is. */
final class PartWriter implements Atom.Sink {
  private static final int BYTES_PER_WRITE = 2 << 20;

  /** About what the objects of a cell take beside its name and value. */
  private static final int OVERHEAD = 128;

  private final BulkWriter writer;
  private final Table table;
  private final List<BulkWriter.Part> parts = new ArrayList<>();
  private Bytes key = Bytes.EMPTY;
  private BulkWriter.@Nullable Part open;
  private long bytes;

  PartWriter(BulkWriter writer, Table table) {
    this.writer = writer;
    this.table = table;
  }

  @Override
  public void startRow(Bytes newKey) {
    if (!newKey.equals(key)) {
      key = newKey;
      open = null;
    }
  }

  @Override
  public void add(Atom atom) {
    if (open == null) {
      open = new BulkWriter.Part(key, new ArrayList<>(), new ArrayList<>());
      parts.add(open);
      bytes += OVERHEAD + key.length();
    }
    if (atom instanceof Atom.Value value) {
      open.cells().add(value.cell());
      bytes += OVERHEAD + value.name().length() + value.cell().value().length();
    } else if (atom instanceof Atom.Deletion deletion) {
      open.deletions()
          .add(new BulkWriter.Deletion(deletion.range(), Math.max(0, deletion.second())));
      bytes += OVERHEAD + atom.names().stream().mapToInt(Bytes::length).sum();
    } else {
      throw new IllegalArgumentException("Only a counter's total can be stored");
    }
    if (bytes >= BYTES_PER_WRITE) {
      flush();
    }
  }

  void flush() {
    if (!parts.isEmpty()) {
      writer.write(table, List.copyOf(parts));
    }
    parts.clear();
    open = null;
    bytes = 0;
  }
}
