package dev.heirloom.nativeapi;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.Result;
import dev.heirloom.store.Cursor;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionForm;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Writes RESULT frames. Rows go straight from their cursor into the frame. */
final class ResultWriter {
  private static final int VOID = 1;
  private static final int ROWS = 2;
  private static final int SET_KEYSPACE = 3;
  private static final int PREPARED = 4;
  private static final int SCHEMA_CHANGE = 5;

  private static final int SHARED_TABLE = 0x01;
  private static final int HAS_MORE_PAGES = 0x02;
  private static final int NO_METADATA = 0x04;

  private ResultWriter() {}

  /** {@code specs} encodes columns for a version, or remembers them. */
  static void write(
      Result result, BiFunction<List<Result.Column>, Integer, ColumnSpecs> specs, Response out) {
    out.begin(Response.Kind.RESULT);
    if (result instanceof Result.Rows table) {
      try (Cursor<List<@Nullable Bytes>> rows = table.rows()) {
        writePage(table, rows, specs.apply(table.columns(), out.version()), out.putInt(ROWS));
      }
    } else if (result instanceof Result.KeyspaceChanged changed) {
      out.putInt(SET_KEYSPACE).string(changed.keyspace());
    } else if (result instanceof Result.SchemaChanged changed) {
      out.putInt(SCHEMA_CHANGE).schemaChange(changed);
    } else {
      out.putInt(VOID);
    }
  }

  static void writePrepared(Bytes id, QueryEngine.Prepared statement, Response out) {
    out.begin(Response.Kind.RESULT).putInt(PREPARED).shortBytes(id);
    ColumnSpecs variables = ColumnSpecs.of(statement.variables(), out.version());
    out.putInt(flags(variables)).putInt(variables.columns().size());
    if (out.version() >= 4) {
      List<Integer> positions = statement.partitionKeyPositions();
      out.putInt(positions.size());
      positions.forEach(out::putShort);
    }
    out.sink().put(variables.encoded());
    ColumnSpecs results = ColumnSpecs.of(statement.resultColumns(), out.version());
    out.putInt(results.columns().isEmpty() ? NO_METADATA : flags(results));
    out.putInt(results.columns().size()).sink().put(results.encoded());
  }

  /**
   * The columns are described even if the client asked to skip that. What it remembers may be out
   * of date, when another client has prepared the statement again after a change of the table.
   */
  private static void writePage(
      Result.Rows table, Cursor<List<@Nullable Bytes>> rows, ColumnSpecs specs, Response out) {
    ByteSink frame = out.sink();
    int flagsAt = frame.size();
    out.putInt(flags(specs)).putInt(specs.columns().size());
    int pagingStateAt = frame.size();
    int countAt = frame.put(specs.encoded()).reserve(Integer.BYTES);
    int count = 0;
    for (List<@Nullable Bytes> row = rows.next(); row != null; row = rows.next()) {
      for (int i = 0; i < specs.columns().size(); i++) {
        Bytes value = row.get(i);
        out.bytes(
            value != null && out.version() == 2
                ? CollectionForm.BITS_16.write(specs.columns().get(i).type(), value)
                : value);
      }
      count++;
    }
    frame.setInt(countAt, count);
    Bytes pagingState = table.pagingState().get();
    if (pagingState != null) {
      frame.setInt(flagsAt, flags(specs) | HAS_MORE_PAGES);
      insert(pagingState, pagingStateAt, frame);
    }
  }

  /** The paging state comes before the rows, but is only known after them. */
  private static void insert(Bytes value, int position, ByteSink frame) {
    int gap = Integer.BYTES + value.length();
    int end = frame.reserve(gap);
    System.arraycopy(frame.array(), position, frame.array(), position + gap, end - position);
    frame.set(frame.setInt(position, value.length()), value);
  }

  private static int flags(ColumnSpecs specs) {
    return specs.shareTable() ? SHARED_TABLE : 0;
  }
}
