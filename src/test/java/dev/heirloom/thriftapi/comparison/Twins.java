package dev.heirloom.thriftapi.comparison;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.model.Partitioner;
import dev.heirloom.store.Gap;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.thriftapi.ThriftClient;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
  private final AutoCloseable heirloom;
  private final Set<Gap> gaps;
  private final ThriftClient candidate;
  private ThriftClient reference;

  /** The Thrift port of the node behind a gateway, if families are made there. */
  private ThriftClient maker;

  private int answered;

  /** Compares with the nodes that all tests share. */
  Twins(Candidate kind) throws TException, IOException {
    this(
        RealCassandra.shared(Release.V2_2),
        kind,
        kind.behind() == null ? null : RealCassandra.shared(kind.behind()),
        Partitioner.MURMUR3);
  }

  /**
   * Starts a Heirloom, which is a gateway unless {@code behind} is null. Both connections use a new
   * keyspace.
   */
  Twins(RealCassandra cassandra, Candidate kind, RealCassandra behind, Partitioner partitioner)
      throws TException, IOException {
    this.cassandra = cassandra;
    if (behind == null) {
      Heirloom embedded =
          Heirloom.builder().partitioner(partitioner.name().replace("_", "")).start();
      heirloom = embedded;
      gaps = Set.of();
      candidate = ThriftClient.connect(embedded);
    } else {
      TestGateway gateway = TestGateway.before(behind);
      heirloom = gateway;
      gaps = gateway.server().backend().gaps();
      candidate = gateway.connect();
    }
    reference = ThriftClient.connect(cassandra.host(), cassandra.thriftPort());
    reference.useNewKeyspace(keyspace);
    candidate.useNewKeyspace(keyspace);
    if (kind.isCompact()) {
      maker = ThriftClient.connect(behind.host(), behind.thriftPort());
      maker.set_keyspace(keyspace);
    }
  }

  /** Whether the back end declares this gap. No other difference is excused. */
  boolean has(Gap gap) {
    return gaps.contains(gap);
  }

  /** How many calls both servers carried out, as opposed to refused. */
  int answered() {
    return answered;
  }

  @Override
  public void close() throws Exception {
    if (maker != null) {
      maker.close();
    }
    reference.close();
    candidate.close();
    try (heirloom) {
      if (heirloom instanceof Heirloom embedded) {
        OpenCursors.assertNone(embedded);
      }
    }
  }

  private Object forward(Method method, Object[] arguments) throws Exception {
    String call = method.getName() + show(arguments == null ? List.of() : Arrays.asList(arguments));
    Object expected = answer(reference, method, arguments);
    boolean isMadeOnNode = maker != null && method.getName().equals("system_add_column_family");
    Object actual = answer(isMadeOnNode ? maker : candidate, method, arguments);
    if (isMadeOnNode) {
      String name = ((CfDef) arguments[0]).name;
      await()
          .atMost(Duration.ofMinutes(1))
          .until(
              () ->
                  candidate.describe_keyspace(keyspace).cf_defs.stream()
                      .anyMatch(family -> family.name.equals(name)));
    }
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
        boolean countsDown = field == Column._Fields.TTL && has(Gap.TTLS_COUNT_DOWN);
        fields.add(
            field.getFieldName() + "=" + (fromClock || countsDown ? "by the clock" : show(item)));
      }
    }
    return struct.getClass().getSimpleName() + fields;
  }
}
