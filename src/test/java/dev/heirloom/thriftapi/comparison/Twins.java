package dev.heirloom.thriftapi.comparison;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.apache.thrift.TFieldIdEnum;
import org.apache.thrift.meta_data.FieldMetaData;
import org.apache.thrift.transport.TTransportException;

/** A real Cassandra and a Heirloom that get the same calls, and must answer them alike. */
final class Twins implements AutoCloseable {
  /** Timestamps above this come from a server's clock, so only their presence is compared. */
  private static final long CLOCK_TIME = 1_000_000_000_000L;

  final String keyspace = "twins_" + UUID.randomUUID().toString().substring(0, 8);

  /** Makes each call on both servers, and compares the answers. It keeps refusals to itself. */
  final Cassandra.Iface both =
      (Cassandra.Iface)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Cassandra.Iface.class},
              (proxy, method, arguments) -> forward(method, arguments));

  private final RealCassandra cassandra;
  private final Heirloom heirloom;
  private final ThriftClient candidate;
  private ThriftClient reference;
  private int answered;

  /** Takes over {@code heirloom}. Both connections use a new keyspace. */
  Twins(RealCassandra cassandra, Heirloom heirloom) throws TException {
    this.cassandra = cassandra;
    this.heirloom = heirloom;
    reference = ThriftClient.connect(cassandra.host(), cassandra.thriftPort());
    candidate = ThriftClient.connect(heirloom);
    reference.useNewKeyspace(keyspace);
    candidate.useNewKeyspace(keyspace);
  }

  /** How many calls both servers carried out, as opposed to refused. */
  int answered() {
    return answered;
  }

  @Override
  public void close() {
    reference.close();
    candidate.close();
    heirloom.close();
  }

  private Object forward(Method method, Object[] arguments) throws Exception {
    String call = method.getName() + show(arguments == null ? List.of() : Arrays.asList(arguments));
    Object expected = answer(reference, method, arguments);
    Object actual = answer(candidate, method, arguments);
    if (expected instanceof TTransportException) {
      // Where Cassandra drops the connection, Heirloom says what is wrong.
      assertThat(actual).as(call).isInstanceOf(InvalidRequestException.class);
      reference.close();
      reference = ThriftClient.connect(cassandra.host(), cassandra.thriftPort());
      reference.set_keyspace(keyspace);
    } else {
      assertThat(show(actual)).as(call).isEqualTo(show(expected));
    }
    if (expected instanceof TException) {
      return method.getReturnType() == int.class ? 0 : null;
    }
    answered++;
    return expected;
  }

  private static Object answer(ThriftClient client, Method method, Object[] arguments)
      throws IllegalAccessException {
    try {
      Object result = method.invoke(client, arguments);
      // A schema change answers with a version, which each server makes up.
      return method.getName().startsWith("system_") ? "a version" : result;
    } catch (InvocationTargetException e) {
      return e.getCause();
    }
  }

  /** A line of text that is equal exactly when two values count as equal. */
  private String show(Object value) {
    if (value instanceof ByteBuffer bytes) {
      return Bytes.wrap(bytes).toString();
    }
    if (value instanceof byte[] bytes) {
      return Bytes.wrap(bytes).toString();
    }
    if (value instanceof Collection<?> items) {
      return items.stream().map(this::show).toList().toString();
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> show(entry.getKey()) + "=" + show(entry.getValue()))
          .sorted()
          .collect(joining(", ", "{", "}"));
    }
    return value instanceof TBase<?, ?> struct ? showFields(struct) : String.valueOf(value);
  }

  @SuppressWarnings({"unchecked", "rawtypes"})
  private String showFields(TBase struct) {
    List<String> fields = new ArrayList<>();
    for (Object key : FieldMetaData.getStructMetaDataMap(struct.getClass()).keySet()) {
      TFieldIdEnum field = (TFieldIdEnum) key;
      if (struct.isSet(field)) {
        Object item = struct.getFieldValue(field);
        boolean fromClock = field == Column._Fields.TIMESTAMP && (long) item > CLOCK_TIME;
        fields.add(field.getFieldName() + "=" + (fromClock ? "now" : show(item)));
      }
    }
    return struct.getClass().getSimpleName() + fields;
  }
}
