package dev.heirloom.cql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.heirloom.Heirloom;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionForm;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransport;
import org.apache.thrift.transport.layered.TFramedTransport;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** A connection to Heirloom or to Cassandra that shows CQL results as lines of text. */
final class CqlConnection implements AutoCloseable {
  private final TTransport transport;
  final Cassandra.Client thrift;

  private CollectionForm form;

  CqlConnection(String host, int port) throws TException {
    transport = new TFramedTransport(new TSocket(host, port, 120_000), 100 << 20);
    transport.open();
    thrift = new Cassandra.Client(new TBinaryProtocol(transport));
  }

  /** How the server sends collections, which follows from the release that it says it is. */
  CollectionForm form() {
    if (form == null) {
      CqlRow local =
          assertDoesNotThrow(() -> execute("SELECT release_version FROM system.local")).rows.get(0);
      boolean isOld = Bytes.wrap(local.columns.get(0).value).toUtf8().startsWith("2.2");
      form = isOld ? CollectionForm.BITS_16 : CollectionForm.BITS_32;
    }
    return form;
  }

  CqlConnection(Heirloom server) throws TException {
    this(server.host(), server.port());
  }

  CqlConnection inNewKeyspace(String name) throws TException {
    execute("DROP KEYSPACE IF EXISTS " + name);
    execute(
        "CREATE KEYSPACE "
            + name
            + " WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
    execute("USE " + name);
    return this;
  }

  CqlResult execute(String statement) throws TException {
    return thrift.execute_cql3_query(
        UTF_8.encode(statement), Compression.NONE, ConsistencyLevel.ONE);
  }

  CqlPreparedResult prepare(String statement) throws TException {
    return thrift.prepare_cql3_query(UTF_8.encode(statement), Compression.NONE);
  }

  CqlResult execute(int id, List<Bytes> values) throws TException {
    return thrift.execute_prepared_cql3_query(
        id, values.stream().map(Bytes::toBuffer).toList(), ConsistencyLevel.ONE);
  }

  /** Why the server refuses a call, which it must. */
  static String refusalOf(ThrowingCallable call) {
    return assertThatExceptionOfType(InvalidRequestException.class).isThrownBy(call).actual().why;
  }

  /** Each row's values, with bars between them. */
  List<String> rows(String query) throws TException {
    return rows(execute(query));
  }

  List<String> rows(CqlResult result) {
    List<String> lines = new ArrayList<>();
    for (CqlRow row : result.isSetRows() ? result.rows : List.<CqlRow>of()) {
      lines.add(
          row.columns.stream()
              .map(column -> show(valueOf(column, typeOf(column, result)), typeOf(column, result)))
              .collect(joining(" | ")));
    }
    return lines;
  }

  /** The columns' names and types: in order if there is a row to tell it, and else sorted. */
  static String heading(CqlResult result) {
    Stream<Column> columns =
        result.rows.isEmpty()
            ? result.schema.value_types.keySet().stream().sorted().map(Column::new)
            : result.rows.get(0).columns.stream();
    return columns
        .map(
            column ->
                Bytes.wrap(column.name).toUtf8() + " " + CqlTypes.nameOf(typeOf(column, result)))
        .collect(joining(" | "));
  }

  private Bytes valueOf(Column column, DataType type) {
    Bytes value = column.value == null ? null : Bytes.wrap(column.value);
    return value != null && CollectionType.isMultiCell(type) ? form().read(type, value) : value;
  }

  private static DataType typeOf(Column column, CqlResult result) {
    return DataType.named(result.schema.value_types.get(column.name));
  }

  private static String show(Bytes value, DataType type) {
    if (value == null) {
      return "null";
    }
    if (type instanceof CollectionType collection) {
      return showAll(collection.decode(value), collection::itemType);
    }
    if (type instanceof UserType user) {
      return showAll(user.decode(value), user.fieldTypes()::get);
    }
    if (type instanceof TupleType tuple) {
      return showAll(tuple.decode(value), tuple.types()::get);
    }
    boolean asNumber = type == ScalarType.TIMESTAMP || type == ScalarType.COUNTER;
    return value.isEmpty()
        ? "''"
        : (asNumber ? ScalarType.LONG : type).format(value).replace(DataType.PACKAGE, "");
  }

  private static String showAll(List<Bytes> items, Function<Integer, DataType> types) {
    return IntStream.range(0, items.size())
        .mapToObj(i -> show(items.get(i), types.apply(i)))
        .collect(joining(", ", "[", "]"));
  }

  @Override
  public void close() {
    transport.close();
  }
}
