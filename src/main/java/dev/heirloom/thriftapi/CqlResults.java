package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.Reply.beginField;

import dev.heirloom.cql.Result;
import dev.heirloom.store.Cursor;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.CqlMetadata;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlResultType;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionForm;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.UserType;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TField;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@code CqlResult} row by row, so that only the reply, whose size is limited, holds all
 * of them.
 */
final class CqlResults {
  private static final String NAME_TYPE = "UTF8Type";
  private static final TField SUCCESS = new TField("success", TType.STRUCT, (short) 0);

  private CqlResults() {}

  static void write(Result result, CollectionForm form, Reply reply) throws TException {
    TProtocol out = reply.beginResult();
    out.writeFieldBegin(SUCCESS);
    if (result instanceof Result.Rows table) {
      try (Cursor<List<@Nullable Bytes>> rows = table.rows()) {
        beginField(CqlResult._Fields.TYPE, TType.I32, out);
        out.writeI32(CqlResultType.ROWS.getValue());
        beginField(CqlResult._Fields.ROWS, TType.LIST, out);
        writeRows(table.columns(), rows, form, out, reply);
      }
      beginField(CqlResult._Fields.SCHEMA, TType.STRUCT, out);
      metadata(table.columns()).write(out);
      out.writeFieldStop();
    } else {
      new CqlResult(CqlResultType.VOID).write(out);
    }
    out.writeFieldStop();
  }

  /** Cassandra's name for a type. Over Thrift it does not say whether a user type is frozen. */
  static String typeName(DataType type) {
    return (type instanceof UserType user ? user.withFrozen(true) : type).toString();
  }

  /** Cassandra 2.2 sends a frozen collection as it is stored, which is in the 32-bit form. */
  private static @Nullable ByteBuffer inForm(
      @Nullable Bytes value, Result.Column column, CollectionForm form) {
    if (value == null) {
      return null;
    }
    try {
      boolean isAsStored = !CollectionType.isMultiCell(column.type());
      return (isAsStored ? value : form.write(column.type(), value)).toBuffer();
    } catch (InvalidValueException e) {
      throw invalid("Column " + column.name() + " cannot be sent: " + e.getMessage());
    }
  }

  private static void writeRows(
      List<Result.Column> columns,
      Cursor<List<@Nullable Bytes>> rows,
      CollectionForm form,
      TProtocol out,
      Reply reply)
      throws TException {
    List<Column> cells = columns.stream().map(column -> new Column(nameOf(column))).toList();
    CqlRow row = new CqlRow(Bytes.EMPTY.toBuffer(), cells);
    reply.writeStructs(
        rows,
        out,
        values -> {
          for (int i = 0; i < cells.size(); i++) {
            cells.get(i).value = inForm(values.get(i), columns.get(i), form);
          }
          row.write(out);
        });
  }

  private static CqlMetadata metadata(List<Result.Column> columns) {
    CqlMetadata metadata = new CqlMetadata(new HashMap<>(), new HashMap<>(), NAME_TYPE, NAME_TYPE);
    for (Result.Column column : columns) {
      metadata.name_types.put(nameOf(column), NAME_TYPE);
      metadata.value_types.put(nameOf(column), typeName(column.type().unreversed()));
    }
    return metadata;
  }

  private static ByteBuffer nameOf(Result.Column column) {
    return Bytes.ofUtf8(column.name()).toBuffer();
  }
}
