package dev.heirloom.nativeapi;

import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.INVALID;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.PROTOCOL_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.ErrorCode.SERVER_ERROR;
import static com.datastax.oss.protocol.internal.ProtocolConstants.Opcode.QUERY;
import static dev.heirloom.nativeapi.FrameClient.frame;
import static dev.heirloom.nativeapi.FrameClient.number;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.protocol.internal.Frame;
import com.datastax.oss.protocol.internal.Message;
import com.datastax.oss.protocol.internal.request.Batch;
import com.datastax.oss.protocol.internal.request.Options;
import com.datastax.oss.protocol.internal.request.Prepare;
import com.datastax.oss.protocol.internal.request.Query;
import com.datastax.oss.protocol.internal.request.Register;
import com.datastax.oss.protocol.internal.request.Startup;
import com.datastax.oss.protocol.internal.response.Error;
import com.datastax.oss.protocol.internal.response.Ready;
import com.datastax.oss.protocol.internal.response.Supported;
import com.datastax.oss.protocol.internal.response.result.Prepared;
import com.datastax.oss.protocol.internal.response.result.Rows;
import dev.heirloom.Heirloom;
import dev.heirloom.server.Limits;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jpountz.lz4.LZ4Factory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Versions, compression, and frames that no driver would send. */
class NativeFramingTest {
  private static final int COMPRESSED = 1;
  private static final Query LOCAL = new Query("SELECT key FROM system.local");

  private static Heirloom server;

  @BeforeAll
  static void start() throws IOException {
    server = Heirloom.builder().nativePort(0).start();
    try (FrameClient client = FrameClient.started(server.nativeAddress())) {
      client.run(
          "CREATE KEYSPACE k WITH replication = {'class':'SimpleStrategy','replication_factor':1}",
          "CREATE TABLE k.t (k int, c int, v blob, m map<int, int>, PRIMARY KEY (k, c))",
          "INSERT INTO k.t (k, c) VALUES (1, 1)",
          "INSERT INTO k.t (k, c) VALUES (1, 2)");
    }
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {5, 6, 65, 66})
  void aNewerVersionIsToldToStepDown(int version) throws IOException {
    try (FrameClient client = new FrameClient(server.nativeAddress(), 4)) {
      client.send(new byte[] {(byte) version, 0, 0, 7, 5, 0, 0, 0, 0});
      Frame answer = client.receive();
      assertThat(List.of(answer.protocolVersion, answer.streamId)).containsExactly(4, 7);
      assertThat(((Error) answer.message).code).isEqualTo(PROTOCOL_ERROR);
      assertThat(((Error) answer.message).message)
          .startsWith("Invalid or unsupported protocol version (" + version + ")")
          .endsWith("the lowest supported version is 2 and the greatest is 4");
    }
  }

  @Test
  void versionOneIsRefusedInAFrameThatItCanRead() throws IOException {
    try (FrameClient client = new FrameClient(server.nativeAddress(), 4)) {
      client.send(Bytes.ofHex("0100070500000000").toArray());
      Bytes answer = Bytes.wrap(client.socket.getInputStream().readAllBytes());
      assertThat(answer.toHex()).startsWith("81000700");
      assertThat(answer.getInt(4)).isEqualTo(answer.length() - 8);
      assertThat(answer.toUtf8()).contains("unsupported protocol version (1)");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "040000000400000000, Unknown opcode 4",
    "0400000007ffffffff, Invalid frame length -1",
    "030000000500000000, Invalid message version",
    "840000000500000000, Invalid message version"
  })
  void aBadHeaderIsAnsweredAndEndsTheConnection(String header, String reason) throws IOException {
    try (FrameClient client = FrameClient.started(server.nativeAddress())) {
      client.send(Bytes.ofHex(header).toArray());
      assertProtocolError(client, reason);
      assertThat(client.isClosedByServer()).isTrue();
    }
  }

  @Test
  void aLargeFrameIsNotAwaitedBeforeLogin() throws IOException {
    try (FrameClient client = new FrameClient(server.nativeAddress(), 4)) {
      client.send(Bytes.ofHex("040000000100100000").toArray());
      assertProtocolError(client, "Invalid frame length");
      assertThat(client.isClosedByServer()).isTrue();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"000000178001000100000010", "16030100a5010000a10303"})
  void thriftAndUnexpectedTlsAreDisconnected(String opening) throws IOException {
    try (FrameClient client = new FrameClient(server.nativeAddress(), 4)) {
      client.send(Bytes.ofHex(opening).toArray());
      assertThat(client.isClosedByServer()).isTrue();
    }
  }

  @Test
  void requestsOutOfTurnAreRefused() throws IOException {
    try (FrameClient client = new FrameClient(server.nativeAddress(), 4)) {
      client.send(0, LOCAL);
      assertProtocolError(client, "expecting STARTUP or OPTIONS");
      client.send(0, new Startup("zstd"));
      assertProtocolError(client, "Unknown compression algorithm: zstd");
      client.start().send(0, new Startup());
      assertProtocolError(client, "already initialized");
    }
  }

  @Test
  void aFramePastTheLimitIsRefusedBeforeItArrivesAndThenSkipped() throws IOException {
    int length = Limits.DEFAULTS.frameBytes() + 1;
    try (FrameClient client = FrameClient.started(server.nativeAddress())) {
      client.send(new ByteSink().put(Bytes.ofHex("0400000007")).putInt(length).toArray());
      Error error = client.receive(Error.class);
      assertThat(error.code).isEqualTo(INVALID);
      assertThat(error.message).contains("larger than the frame limit");
      client.send(new byte[length]);
      client.ask(LOCAL, Rows.class);
    }
  }

  @Test
  void aCustomPayloadAndTracingAreIgnored() throws IOException {
    try (FrameClient client = FrameClient.started(server.nativeAddress())) {
      ByteSink body = new ByteSink().put(Bytes.ofHex("0001" + "000178" + "0000000179"));
      client.send(frame(0x02 | 0x04, QUERY, body.put(bodyOf(LOCAL)).view()));
      assertThat(client.receive(Rows.class).getData()).hasSize(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {10, 3_000_000})
  void aCompressedValueComesBackWhole(int size) throws IOException {
    byte[] value = new byte[size];
    new Random(size).nextBytes(value);
    Arrays.fill(value, 0, size / 2, (byte) 7);
    Query insert =
        new Query(
            "INSERT INTO k.t (k, c, v) VALUES (2, 0, ?)",
            FrameClient.values(ByteBuffer.wrap(value)));
    try (FrameClient client = compressing()) {
      client.send(frame(COMPRESSED, QUERY, packed(bodyOf(insert), 0)));
      client.receive(com.datastax.oss.protocol.internal.response.result.Void.class);
      assertThat(client.rows("SELECT v FROM k.t WHERE k = 2").get(0).get(0))
          .isEqualTo(ByteBuffer.wrap(value));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {-1_000, -1, 1, 10_000_000, 2_000_000_000})
  void aCompressedFrameMustHoldWhatItDeclares(int error) throws IOException {
    try (FrameClient client = compressing()) {
      client.send(frame(COMPRESSED, QUERY, packed(bodyOf(LOCAL), error)));
      assertProtocolError(client, "compressed frame");
      client.ask(LOCAL, Rows.class);
    }
  }

  /** Whatever a body holds, it gets one answer that is no server error, on a usable connection. */
  @Test
  void damagedBodiesAreAnswered() throws IOException {
    Random random = new Random(18);
    try (FrameClient client = compressing()) {
      List<Message> samples = samples(client);
      for (int i = 0; i < 10_000; i++) {
        Message sample = samples.get(random.nextInt(samples.size()));
        boolean compress = random.nextInt(5) == 0;
        Bytes body = damage(compress ? packed(bodyOf(sample), 0) : bodyOf(sample), random);
        int flags = (compress ? COMPRESSED : 0) | (random.nextInt(20) == 0 ? 0x04 : 0);
        int opcode =
            (random.nextInt(10) == 0 ? samples.get(random.nextInt(samples.size())) : sample).opcode;
        client.send(frame(flags, opcode, body));
        if (client.receive().message instanceof Error error) {
          assertThat(error.code).as("%d %d %s", flags, opcode, body).isNotEqualTo(SERVER_ERROR);
        }
      }
      client.ask(Options.INSTANCE, Supported.class);
    }
  }

  @Test
  void theDecoderOfEveryVersionFailsOnlyWithAProtocolError() throws IOException {
    Random random = new Random(19);
    int refused = 0;
    try (FrameClient client = compressing()) {
      List<Bytes> bodies = samples(client).stream().map(NativeFramingTest::bodyOf).toList();
      for (int i = 0; i < 300_000; i++) {
        Header header = new Header(2 + random.nextInt(3), random.nextInt(8), 0, 0, 0);
        Opcode opcode = Opcode.values()[random.nextInt(Opcode.values().length)];
        try {
          RequestDecoder.decode(
              header, opcode, damage(bodies.get(random.nextInt(bodies.size())), random));
        } catch (NativeError e) {
          assertThat(e.code()).isEqualTo(NativeError.Code.PROTOCOL_ERROR);
          refused++;
        }
      }
    }
    assertThat(refused).isBetween(100_000, 290_000);
  }

  private static List<Message> samples(FrameClient client) throws IOException {
    Prepared update = client.prepare("UPDATE k.t SET m = ? WHERE k = 3 AND c = ?");
    ByteBuffer map = Bytes.ofHex("00000001" + "0000000400000001".repeat(2)).toBuffer();
    String select = "SELECT * FROM k.t WHERE k = :key";
    Map<String, ByteBuffer> key = Map.of("key", number(1));
    ByteBuffer state =
        client
            .ask(new Query(select, FrameClient.options(List.of(), key, 1, null, 5)), Rows.class)
            .getMetadata()
            .pagingState;
    return List.of(
        new Startup("lz4"),
        new Register(List.of("STATUS_CHANGE")),
        new Prepare(select),
        new Query(select, FrameClient.options(List.of(), key, 1, state, 5)),
        FrameClient.execute(update, map, number(1)),
        new Batch(
            (byte) 0,
            List.of(update.preparedQueryId, "DELETE FROM k.t WHERE k = 3 AND c = ?"),
            List.of(List.of(map, number(1)), List.of(number(2))),
            1,
            9,
            5,
            null,
            Integer.MIN_VALUE));
  }

  private static Bytes damage(Bytes sound, Random random) {
    byte[] body = sound.toArray();
    int[] edges = {0, 1, -1, -2, 0x7f, 0x80};
    for (int left = random.nextInt(3); left >= 0; left--) {
      int at = random.nextInt(body.length);
      int value = random.nextBoolean() ? random.nextInt() : edges[random.nextInt(edges.length)];
      Arrays.fill(body, at, Math.min(body.length, at + 1 + 3 * random.nextInt(2)), (byte) value);
    }
    return Bytes.wrap(body, 0, random.nextInt(5) == 0 ? random.nextInt(body.length) : body.length);
  }

  private static FrameClient compressing() throws IOException {
    FrameClient client = new FrameClient(server.nativeAddress(), 4);
    client.ask(new Startup("lz4"), Ready.class);
    return client;
  }

  private static Bytes bodyOf(Message message) {
    Bytes frame = Bytes.wrap(FrameClient.encode(4, 0, message));
    return frame.slice(9, frame.length());
  }

  private static Bytes packed(Bytes plain, int errorOfLength) {
    byte[] block = LZ4Factory.safeInstance().fastCompressor().compress(plain.toArray());
    return new ByteSink().putInt(plain.length() + errorOfLength).put(Bytes.wrap(block)).view();
  }

  private static void assertProtocolError(FrameClient client, String reason) throws IOException {
    Error error = client.receive(Error.class);
    assertThat(error.code).isEqualTo(PROTOCOL_ERROR);
    assertThat(error.message).contains(reason);
  }
}
