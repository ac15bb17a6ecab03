package dev.heirloom.thriftapi;

import static dev.heirloom.thriftapi.Reply.beginField;

import dev.heirloom.cql2.Cql2Statement;
import dev.heirloom.cql2.Cql2Statement.Answer;
import dev.heirloom.cql2.Cql2Statement.AnswerRow;
import dev.heirloom.cql2.Cql2Statement.Field;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.CqlMetadata;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.type.DataType;
import java.util.TreeMap;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocol;
import org.apache.thrift.protocol.TType;

/** Writes CQL 2's answers column by column, so that only the reply holds all of a wide row. */
final class Cql2Results {
  private Cql2Results() {}

  static void write(Answer answer, Reply reply) throws TException {
    if (answer instanceof Cql2Statement.Rows table) {
      CqlResults.writeRows(
          table.rows(),
          (row, out) -> writeRow(row, out, reply),
          () -> metadata(table.types()),
          reply);
    } else {
      CqlResults.writeVoid(reply);
    }
  }

  private static void writeRow(AnswerRow row, TProtocol out, Reply reply) throws TException {
    beginField(CqlRow._Fields.KEY, TType.STRING, out);
    out.writeBinary(row.key().toBuffer());
    beginField(CqlRow._Fields.COLUMNS, TType.LIST, out);
    reply.writeStructs(row.columns(), out, (field, same) -> column(field).write(same));
    out.writeFieldStop();
  }

  private static Column column(Field field) {
    Column column = new Column(field.name().toBuffer());
    column.value = field.value() == null ? null : field.value().toBuffer();
    return field.timestamp() == null ? column : column.setTimestamp(field.timestamp());
  }

  private static CqlMetadata metadata(Cql2Statement.Types types) {
    CqlMetadata metadata =
        new CqlMetadata(
            new TreeMap<>(), new TreeMap<>(), shortName(types.name()), shortName(types.value()));
    types
        .names()
        .forEach((name, type) -> metadata.name_types.put(name.toBuffer(), shortName(type)));
    types
        .values()
        .forEach((name, type) -> metadata.value_types.put(name.toBuffer(), shortName(type)));
    return metadata;
  }

  /** Clients of CQL 2 look a type up by its class's simple name, without parameters. */
  private static String shortName(DataType type) {
    return type.toString().replace(DataType.PACKAGE, "").replaceFirst("\\(.*", "");
  }
}
