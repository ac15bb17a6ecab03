package dev.heirloom.nativeapi;

import dev.heirloom.cql.Result;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.List;

/**
 * The names and types of a result's columns or a statement's variables, ready to be sent.
 *
 * @param shareTable whether the table is named once, and not with each column
 */
record ColumnSpecs(List<Result.Column> columns, int version, boolean shareTable, Bytes encoded) {
  /** A type that the version has no id for. It is sent by the name of its class. */
  private static final int CUSTOM = 0x00;

  private static final int LIST = 0x20;
  private static final int MAP = 0x21;
  private static final int SET = 0x22;
  private static final int USER_TYPE = 0x30;
  private static final int TUPLE = 0x31;

  static ColumnSpecs of(List<Result.Column> columns, int version) {
    boolean shareTable = !columns.isEmpty();
    for (Result.Column column : columns) {
      shareTable &=
          column.keyspace().equals(columns.get(0).keyspace())
              && column.table().equals(columns.get(0).table());
    }
    Response out = new Response(new ByteSink(), version, 0);
    for (int i = 0; i < columns.size(); i++) {
      Result.Column column = columns.get(i);
      if (i == 0 || !shareTable) {
        out.string(column.keyspace()).string(column.table());
      }
      writeType(column.type(), out.string(column.name()));
    }
    return new ColumnSpecs(columns, version, shareTable, out.sink().view());
  }

  private static void writeType(DataType declared, Response out) {
    DataType type = declared.unreversed();
    if (type instanceof CollectionType collection) {
      out.putShort(
          switch (collection.kind()) {
            case LIST -> LIST;
            case MAP -> MAP;
            case SET -> SET;
          });
      collection.parameters().forEach(parameter -> writeType(parameter, out));
    } else if (type instanceof TupleType tuple && out.version() >= 3) {
      out.putShort(TUPLE).putShort(tuple.types().size());
      tuple.types().forEach(field -> writeType(field, out));
    } else if (type instanceof UserType user && out.version() >= 3) {
      out.putShort(USER_TYPE).string(user.keyspace()).string(user.name());
      out.putShort(user.fieldNames().size());
      for (int i = 0; i < user.fieldNames().size(); i++) {
        writeType(user.fieldTypes().get(i), out.string(user.fieldNames().get(i)));
      }
    } else {
      int id = type instanceof ScalarType scalar ? idOf(scalar, out.version()) : CUSTOM;
      out.putShort(id);
      if (id == CUSTOM) {
        out.string(type.toString());
      }
    }
  }

  private static int idOf(ScalarType type, int version) {
    return switch (type) {
      case ASCII -> 0x01;
      case LONG -> 0x02;
      case BYTES -> 0x03;
      case BOOLEAN -> 0x04;
      case COUNTER -> 0x05;
      case DECIMAL -> 0x06;
      case DOUBLE -> 0x07;
      case FLOAT -> 0x08;
      case INT32 -> 0x09;
      case TIMESTAMP, DATE -> 0x0B;
      case UUID -> 0x0C;
      case UTF8 -> 0x0D;
      case INTEGER -> 0x0E;
      case TIME_UUID -> 0x0F;
      case INET_ADDRESS -> 0x10;
      case SIMPLE_DATE -> version >= 4 ? 0x11 : CUSTOM;
      case TIME -> version >= 4 ? 0x12 : CUSTOM;
      case SHORT -> version >= 4 ? 0x13 : CUSTOM;
      case BYTE -> version >= 4 ? 0x14 : CUSTOM;
      case LEXICAL_UUID, DURATION -> CUSTOM;
    };
  }
}
