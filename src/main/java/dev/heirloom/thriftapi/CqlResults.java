package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.thriftapi.Reply.beginField;

import dev.heirloom.cql.Result;
import dev.heirloom.store.Cursor;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_result;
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
import java.util.function.Supplier;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;
import org.jspecify.annotations.Nullable;

/**
 * Writes a {@code CqlResult} row by row, so that only the reply, whose size is limited, holds all
 * of them.
 */
final class CqlResults {
  private static final String NAME_TYPE = "UTF8Type";

  private CqlResults() {}

  static void write(Result result, CollectionForm form, Reply reply) throws TException {
    if (!(result instanceof Result.Rows table)) {
      writeVoid(reply);
      return;
    }
    List<Result.Column> columns = table.columns();
    List<Column> cells = columns.stream().map(column -> new Column(nameOf(column))).toList();
    CqlRow row = new CqlRow(Bytes.EMPTY.toBuffer(), cells);
    Reply.StructWriter<List<@Nullable Bytes>> writer =
        (values, out) -> {
          for (int i = 0; i < cells.size(); i++) {
            cells.get(i).value = inForm(values.get(i), columns.get(i), form);
          }
          row.write(out);
        };
    writeRows(table.rows(), writer, () -> metadata(columns), reply);
  }

  /** All methods that answer a {@code CqlResult} give it the same field id. */
  static void writeVoid(Reply reply) throws TException {
    reply.write(new execute_cql3_query_result().setSuccess(new CqlResult(CqlResultType.VOID)));
  }

  /** Writes the rows and closes their cursor. The metadata is asked for after the last row. */
  static <T> void writeRows(
      Cursor<T> rows, Reply.StructWriter<T> writer, Supplier<CqlMetadata> metadata, Reply reply)
      throws TException {
    try (rows) {
      TProtocol out = reply.beginResult();
      beginField(execute_cql3_query_result._Fields.SUCCESS, TType.STRUCT, out);
      beginField(CqlResult._Fields.TYPE, TType.I32, out);
      out.writeI32(CqlResultType.ROWS.getValue());
      beginField(CqlResult._Fields.ROWS, TType.LIST, out);
      reply.writeStructs(rows, out, writer);
      beginField(CqlResult._Fields.SCHEMA, TType.STRUCT, out);
      metadata.get().write(out);
      out.writeFieldStop();
      out.writeFieldStop();
    }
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
