package dev.heirloom.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomException.Kind;
import dev.heirloom.testing.Ports;
import dev.heirloom.testing.SelfSigned;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.tls.Keystore;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import javax.net.ssl.SSLContext;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeirloomClientTest {
  private static final String PASSWORD = "changeit";

  @AutoClose static final TestServer SERVER = new TestServer();

  @Test
  void cellsAreTypedByTheFamily() {
    String age = "and column_metadata = [{column_name: age, validation_class: Int32Type}]";
    Row row =
        SERVER
            .family("CompositeType(UTF8Type,LongType)", "UTF8Type", "UTF8Type", age)
            .row("a:b", 7);
    row.put("age", 42);
    row.put("name", "Ann", Duration.ofHours(1));

    assertThat(row.keyText()).isEqualTo("a\\:b:7");
    assertThat(row.get("age").orElseThrow().valueAs(Integer.class)).isEqualTo(42);
    assertThat(row.get("name").orElseThrow().ttl()).isEqualTo(3_600);
    assertThat(row.get("other")).isEmpty();
    assertThatThrownBy(() -> row.put("age", 1L << 40)).hasMessageContaining("Int32Type");
    assertThatThrownBy(() -> row.put("name", 1))
        .hasMessage("UTF8Type cannot hold a value of class Integer");
  }

  @Test
  void javaValuesComeBackAsTheyWent() {
    Map.ofEntries(
            Map.entry("BooleanType", true),
            Map.entry("ByteType", (byte) -1),
            Map.entry("ShortType", (short) -2),
            Map.entry("LongType(reversed=true)", Long.MIN_VALUE),
            Map.entry("IntegerType", BigInteger.TEN.pow(30)),
            Map.entry("FloatType", 0.1f),
            Map.entry("DoubleType", -0.0),
            Map.entry("DecimalType", new BigDecimal("1.50")),
            Map.entry("TimestampType", Instant.parse("1969-07-20T20:17:40.123Z")),
            Map.entry("SimpleDateType", LocalDate.of(2024, 2, 29)),
            Map.entry("TimeType", LocalTime.NOON),
            Map.entry("UUIDType", new UUID(1, -1)),
            Map.entry("InetAddressType", "192.0.2.1"),
            Map.entry("BytesType", Bytes.ofHex("00ff")),
            Map.entry("CompositeType(UTF8Type,Int32Type,UTF8Type)", List.of("a:_", 1)))
        .forEach(
            (name, value) -> {
              DataType type = DataType.named(name);
              assertThat(Values.decode(type, Values.encode(type, value))).isEqualTo(value);
            });
  }

  @Test
  void aNumberDoesNotOverflowToInfinity() {
    assertThatThrownBy(() -> Values.encode(DataType.named("FloatType"), 1e39))
        .hasMessageContaining("too large");
  }

  @Test
  void failuresSayWhatIsWrong() {
    ColumnFamily family = SERVER.family("UTF8Type", "UTF8Type");
    ConnectionSettings settings = SERVER.settings();
    assertFails(
        () -> SERVER.client().family("Nope"), Kind.NOT_FOUND, "no column family Nope; it has F1");
    assertFails(
        () -> HeirloomClient.connect(settings.withKeyspace("Nope")), Kind.INVALID_REQUEST, "Nope");
    assertFails(
        () -> HeirloomClient.connect(settings.host(), Ports.free()),
        Kind.CONNECTION,
        "Is the server running");
    try (HeirloomClient client =
        HeirloomClient.connect(settings.withConsistency(ConsistencyLevel.THREE))) {
      Row row = client.family(family.definition()).row("k");
      assertFails(() -> row.put("a", "b"), Kind.UNAVAILABLE, "Too few replicas");
      client.use("system");
      assertFails(() -> row.put("a", "b"), Kind.INVALID_REQUEST, "is in keyspace Tools");
    }
    assertThat(settings.withLogin("ann", PASSWORD).toString()).doesNotContain(PASSWORD);
  }

  @Test
  void aSilentServerTimesOut() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getByName("127.0.0.1"))) {
      ConnectionSettings settings =
          ConnectionSettings.of("127.0.0.1", silent.getLocalPort())
              .withTimeout(Duration.ofMillis(300));
      assertFails(() -> HeirloomClient.connect(settings), Kind.TIMED_OUT, "within 300 ms");
    }
  }

  @Test
  void tlsNeedsATrustedCertificateThatNamesTheHost(@TempDir Path scratch) throws Exception {
    Path keystore = SelfSigned.keystore(scratch.resolve("server.p12"), "ip:127.0.0.1");
    SSLContext tls = Keystore.context(new Keystore(keystore, SelfSigned.PASSWORD), null);
    try (Heirloom server = Heirloom.builder().tls(tls).start()) {
      ConnectionSettings plain = ConnectionSettings.of("127.0.0.1", server.port());
      ConnectionSettings trusting = plain.withTls(keystore, SelfSigned.PASSWORD);
      try (HeirloomClient client = HeirloomClient.connect(trusting)) {
        assertThat(client.call(Cassandra.Iface::describe_version)).isEqualTo("20.1.0");
      }
      ConnectionSettings misnamed = trusting.withAddress("localhost", server.port());
      ConnectionSettings distrusting = plain.withTls(SSLContext.getDefault());
      assertFails(() -> HeirloomClient.connect(misnamed), Kind.CONNECTION, "localhost found");
      assertFails(() -> HeirloomClient.connect(distrusting), Kind.CONNECTION, "TLS failed");
      assertFails(() -> HeirloomClient.connect(plain), Kind.CONNECTION, "does it need TLS?");
      assertFails(() -> plain.withTls(keystore, "wrong"), Kind.ACCESS_DENIED, "JKS truststore");
    }
  }

  private static void assertFails(ThrowingCallable call, Kind kind, String message) {
    assertThatThrownBy(call)
        .hasMessageContaining(message)
        .isInstanceOfSatisfying(HeirloomException.class, e -> assertThat(e.kind()).isEqualTo(kind));
  }
}
