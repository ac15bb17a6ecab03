package dev.heirloom.shell.cql;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.CqlMetadata;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** In CQL 2 each row has columns of its own, whose names are of the comparator's type. */
final class Cql2Answers {
  private Cql2Answers() {}

  /** A table for each run of rows that have the same columns. */
  static List<CqlSession.Answer> of(CqlResult result) {
    CqlMetadata schema = result.getSchema();
    List<CqlSession.Answer> tables = new ArrayList<>();
    for (CqlRow row : result.getRows()) {
      List<String> names = new ArrayList<>();
      List<DataType> types = new ArrayList<>();
      List<@Nullable Bytes> values = new ArrayList<>();
      for (Column column : row.getColumns()) {
        ByteBuffer name = column.bufferForName();
        DataType nameType = type(schema.getName_types(), name, schema.getDefault_name_type());
        names.add(ResultTable.spell(nameType, Bytes.wrap(name)));
        types.add(type(schema.getValue_types(), name, schema.getDefault_value_type()));
        values.add(column.isSetValue() ? Bytes.wrap(column.bufferForValue()) : null);
      }
      if (tables.isEmpty() || !tables.get(tables.size() - 1).names().equals(names)) {
        tables.add(new CqlSession.Answer(names, types, new ArrayList<>()));
      }
      tables.get(tables.size() - 1).rows().add(values);
    }
    return tables;
  }

  private static DataType type(Map<ByteBuffer, String> byName, ByteBuffer name, String usual) {
    return CqlSession.typeOrBytes(byName.getOrDefault(name, usual)).unreversed();
  }
}
