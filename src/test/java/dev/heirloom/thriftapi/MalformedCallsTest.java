package dev.heirloom.thriftapi;

import static dev.heirloom.thriftapi.Structs.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.heirloom.server.Limits;
import dev.heirloom.thrift.Cassandra.batch_mutate_args;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.lang.management.ManagementFactory;
import java.net.ProtocolException;
import java.util.List;
import org.apache.thrift.TApplicationException;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TProtocolException;
import org.apache.thrift.protocol.TType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A call that cannot be read gets an error that says why, and its connection stays usable. */
class MalformedCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  private ThriftClient client;

  @BeforeEach
  void connect() throws TException {
    client = SERVER.connect();
  }

  @AfterEach
  void theConnectionStillWorks() throws TException {
    assertThat(client.describe_version()).isEqualTo("20.1.0");
  }

  @Test
  void anUnknownMethod() throws TException {
    send("get_everything", new ByteSink().putByte(TType.STOP));
    assertThatThrownBy(client::recv_get)
        .isInstanceOfSatisfying(
            TApplicationException.class,
            error -> assertThat(error.getType()).isEqualTo(TApplicationException.UNKNOWN_METHOD))
        .hasMessage("Invalid method name: 'get_everything'");
  }

  @Test
  void aNameFarLongerThanAnyMethodsIsNotACall() {
    Bytes message = message("x".repeat(100_000), new ByteSink());
    assertThatThrownBy(() -> new Request(message, Limits.DEFAULTS))
        .isInstanceOf(ProtocolException.class);
  }

  @Test
  void aMissingFieldIsNamedAndNoValueIsQuoted() throws TException {
    send("get", field(TType.STRING, 1).putInt(1).putByte(0xab).putByte(TType.STOP));
    assertThatThrownBy(client::recv_get)
        .isInstanceOfSatisfying(
            TApplicationException.class,
            error -> assertThat(error.getType()).isEqualTo(TApplicationException.PROTOCOL_ERROR))
        .hasMessage("Required field 'column_path' was not present!");
  }

  @Test
  void bothOfTwoMessagesInOneFrameAreAnswered() throws TException {
    ByteSink noArguments = new ByteSink().putByte(TType.STOP);
    client
        .getOutputProtocol()
        .getTransport()
        .write(message("describe_snitch", noArguments).toArray());
    send("describe_cluster_name", noArguments);

    assertThat(client.recv_describe_snitch()).endsWith("SimpleSnitch");
    assertThat(client.recv_describe_cluster_name()).isEqualTo("Test Cluster");
  }

  @Test
  void aMethodThatDeclaresNoSuchExceptionStillSaysWhatIsWrong() throws TException {
    send("login", new ByteSink().putByte(TType.STOP));
    assertThatThrownBy(client::recv_login)
        .isInstanceOf(TApplicationException.class)
        .hasMessageContaining("auth_request");
  }

  @ParameterizedTest
  @ValueSource(ints = {40, 90_000_000, Integer.MAX_VALUE})
  void aStringListOrMapLongerThanItsFrame(int claimed) throws TException {
    for (ByteSink arguments : overlong(claimed)) {
      send("batch_mutate", arguments);
      assertRefused("cut short", client::recv_batch_mutate);
    }
  }

  @Test
  void aNegativeLength() throws TException {
    for (ByteSink arguments : overlong(-1)) {
      send("batch_mutate", arguments);
      assertRefused("Cannot read", client::recv_batch_mutate);
    }
  }

  @Test
  void nothingIsAllocatedForAClaimedLength() throws Exception {
    ThreadMXBean memory = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    for (ByteSink arguments : overlong(10_000_000)) {
      Request request = new Request(message("batch_mutate", arguments), Limits.DEFAULTS);
      batch_mutate_args target = new batch_mutate_args();
      long before = memory.getCurrentThreadAllocatedBytes();
      assertThatThrownBy(() -> request.read(target)).isInstanceOf(TProtocolException.class);
      assertThat(memory.getCurrentThreadAllocatedBytes() - before).isLessThan(5_000_000);
    }
  }

  @Test
  void moreItemsThanAnyRealRequestHas() throws TException {
    int items = 2_000_000;
    send("batch_mutate", mutations(items).put(Bytes.wrap(new byte[items])));
    assertRefused("several requests", client::recv_batch_mutate);
  }

  @ParameterizedTest
  @ValueSource(bytes = {TType.STRUCT, TType.LIST, TType.SET})
  void nestingPastTheLimit(byte type) throws TException {
    ByteSink arguments = field(type, 99);
    for (int depth = 0; depth < 100_000; depth++) {
      if (type == TType.STRUCT) {
        arguments.putByte(type).putShort(1);
      } else {
        arguments.putByte(type).putInt(1);
      }
    }
    send("get", arguments);
    assertRefused("nest too deep", client::recv_get);
  }

  @Test
  void aRefusalQuotesOnlyTheStartOfALongName() {
    assertThatThrownBy(() -> client.truncate("x".repeat(1_000_000)))
        .isInstanceOfSatisfying(
            InvalidRequestException.class,
            refusal ->
                assertThat(refusal.why).startsWith("unconfigured table xx").hasSizeLessThan(2_000));
  }

  /** Arguments of batch_mutate that end in a key, a map or a list of the claimed length. */
  private static List<ByteSink> overlong(int claimed) {
    return List.of(rows(claimed), rows(1).putInt(claimed), mutations(claimed));
  }

  private static ByteSink rows(int claimed) {
    return field(TType.MAP, 1).putByte(TType.STRING).putByte(TType.MAP).putInt(claimed);
  }

  private static ByteSink mutations(int claimed) {
    ByteSink families = rows(1).putInt(0).putByte(TType.STRING).putByte(TType.LIST).putInt(1);
    return families.putInt(0).putByte(TType.STRUCT).putInt(claimed);
  }

  private static ByteSink field(byte type, int id) {
    return new ByteSink().putByte(type).putShort(id);
  }

  /** A call with the sequence number that the client expects after its one real call. */
  private static Bytes message(String method, ByteSink arguments) {
    ByteSink message = new ByteSink().putInt(0x80010001).putInt(method.length());
    return message.put(Bytes.ofUtf8(method)).putInt(1).put(arguments.view()).view();
  }

  private void send(String method, ByteSink arguments) throws TException {
    client.getOutputProtocol().getTransport().write(message(method, arguments).toArray());
    client.getOutputProtocol().getTransport().flush();
  }
}
