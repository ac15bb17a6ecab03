package dev.heirloom.bulk.cql;

import static java.util.Objects.requireNonNull;

import dev.heirloom.client.HeirloomClient;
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
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** Runs CQL3 on one client, from one thread. Callers see collections only in their 32-bit form. */
public final class CqlSession {
  /** CQL3 over Thrift came with Cassandra 1.2, whose API is 19.35. */
  private static final Pattern API_WITHOUT_CQL3 = Pattern.compile("19\\.([12]?\\d|3[0-4])\\..*");

  /** The rows of an answer. Thrift names their columns only in the rows themselves. */
  public record Answer(
      List<String> names, List<DataType> types, List<List<@Nullable Bytes>> rows) {}

  private final HeirloomClient client;
  private final Map<String, CqlPreparedResult> prepared = new HashMap<>();
  private Cassandra.@Nullable Iface preparedOn;
  private @Nullable String release;

  public CqlSession(HeirloomClient client) {
    this.client = client;
  }

  public HeirloomClient client() {
    return client;
  }

  /** The release that the server says it is, or nothing if it is too old to have CQL3. */
  public String release() {
    if (release == null) {
      boolean isOld =
          API_WITHOUT_CQL3.matcher(client.call(Cassandra.Iface::describe_version)).matches();
      release = isOld ? "" : askRelease();
    }
    return release;
  }

  public boolean isBefore3() {
    return release().matches("([012]\\..*)?");
  }

  /** Runs a statement at the client's consistency level. */
  public Answer query(String statement) {
    return decode(send(statement));
  }

  /** Like {@link #query}, but leaves the answer as it came. */
  public CqlResult send(String statement) {
    return send(statement, client.consistency());
  }

  /** Runs a query of the system tables, which each node keeps for itself. */
  Answer queryLocally(String statement) {
    return decode(send(statement, ConsistencyLevel.ONE));
  }

  /** Runs a statement with these values for its markers, and prepares it when needed. */
  public Answer execute(String statement, List<Bytes> values) {
    CollectionForm form = form();
    return decode(
        client.call(
            thrift -> {
              if (!thrift.equals(preparedOn)) {
                prepared.clear();
                preparedOn = thrift;
              }
              CqlPreparedResult known = prepared.get(statement);
              try {
                return execute(
                    thrift, known == null ? prepare(thrift, statement) : known, values, form);
              } catch (InvalidRequestException refused) {
                if (known == null) {
                  throw refused;
                }
                // Thrift has no code for a statement that the server has forgotten.
                return execute(thrift, prepare(thrift, statement), values, form);
              }
            }));
  }

  /** Whether the server can prepare a statement. */
  public boolean accepts(String statement) {
    return client.call(
        thrift -> {
          try {
            thrift.prepare_cql3_query(Bytes.ofUtf8(statement).toBuffer(), Compression.NONE);
            return true;
          } catch (InvalidRequestException refused) {
            return false;
          }
        });
  }

  /** Takes an answer apart. A value of a type that Heirloom lacks is passed on as a blob. */
  public Answer decode(CqlResult result) {
    List<String> names = new ArrayList<>();
    List<DataType> types = new ArrayList<>();
    List<List<@Nullable Bytes>> rows = new ArrayList<>();
    if (result.getRowsSize() == 0) {
      return new Answer(names, types, rows);
    }
    Map<ByteBuffer, String> typeNames =
        result.isSetSchema() ? result.getSchema().getValue_types() : new HashMap<>();
    for (Column column : result.getRows().get(0).getColumns()) {
      names.add(Bytes.wrap(column.bufferForName()).toUtf8());
      types.add(typeOrBytes(typeNames.get(column.bufferForName())).unreversed());
    }
    for (CqlRow row : result.getRows()) {
      List<@Nullable Bytes> values = new ArrayList<>();
      for (Column column : row.getColumns()) {
        values.add(column.isSetValue() ? read(types.get(values.size()), column) : null);
      }
      rows.add(values);
    }
    return new Answer(names, types, rows);
  }

  public static DataType typeOrBytes(@Nullable String name) {
    try {
      return name == null ? ScalarType.BYTES : DataType.named(name);
    } catch (InvalidValueException e) {
      return ScalarType.BYTES;
    }
  }

  /** Even Cassandra 2.2 sends a frozen collection as it is stored. */
  private Bytes read(DataType type, Column column) {
    Bytes value = Bytes.wrap(column.bufferForValue());
    return CollectionType.isMultiCell(type) ? form().read(type, value) : value;
  }

  private CollectionForm form() {
    return isBefore3() ? CollectionForm.BITS_16 : CollectionForm.BITS_32;
  }

  private String askRelease() {
    Answer answer = queryLocally("SELECT release_version FROM system.local");
    return requireNonNull(answer.rows.get(0).get(0)).toUtf8();
  }

  private CqlResult send(String statement, ConsistencyLevel level) {
    ByteBuffer text = Bytes.ofUtf8(statement).toBuffer();
    return client.call(thrift -> thrift.execute_cql3_query(text, Compression.NONE, level));
  }

  private CqlPreparedResult prepare(Cassandra.Iface thrift, String statement) throws TException {
    CqlPreparedResult result =
        thrift.prepare_cql3_query(Bytes.ofUtf8(statement).toBuffer(), Compression.NONE);
    prepared.put(statement, result);
    return result;
  }

  private CqlResult execute(
      Cassandra.Iface thrift, CqlPreparedResult statement, List<Bytes> values, CollectionForm form)
      throws TException {
    List<ByteBuffer> bound = new ArrayList<>();
    Map<String, DataType> types = new HashMap<>();
    for (Bytes value : values) {
      String typeName = statement.getVariable_types().get(bound.size());
      DataType type = types.computeIfAbsent(typeName, CqlSession::typeOrBytes).unreversed();
      bound.add(form.write(type, value).toBuffer());
    }
    return thrift.execute_prepared_cql3_query(statement.getItemId(), bound, client.consistency());
  }
}
