package dev.heirloom.server.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.RequestException;
import dev.heirloom.server.Limits;
import dev.heirloom.testing.Ports;
import dev.heirloom.thriftapi.ThriftFraming;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The transport alone, with a conversation that echoes. */
@Timeout(120)
class ListenerTest {
  private static final int FRAME_LIMIT = 400_000;
  private static final int ANSWER_LIMIT = 300_000;

  private final Random random = new Random(1);
  private final Semaphore mayAnswer = new Semaphore(Integer.MAX_VALUE);
  private final List<Socket> clients = new ArrayList<>();
  private Listener listener;
  private Listener.Port port;

  @AfterEach
  void stop() throws IOException {
    for (Socket client : clients) {
      client.close();
    }
    listener.close();
    assertThat(listener.bufferedBytes()).isZero();
  }

  @Test
  void pipelinedCallsOfAnySizeAreAnsweredInOrderHoweverTheyAreCut() throws Exception {
    start(10);
    List<Bytes> messages = new ArrayList<>();
    for (int size : List.of(1_020, 16_380, 16_384, 131_068)) {
      for (int near = size - 2; near <= size + 2; near++) {
        messages.addAll(List.of(message(near), message(1 + random.nextInt(3_000))));
      }
    }
    ByteSink stream = new ByteSink();
    messages.forEach(message -> stream.putInt(message.length()).put(message));
    Socket client = connect();
    FutureTask<Void> sending = inBackground(() -> sendInPieces(client, stream.toArray()));

    for (Bytes message : messages) {
      assertThat(receive(client)).isEqualTo(message);
    }
    sending.get();
  }

  @Test
  void sizesAreLimitedToTheByteAndARefusalKeepsTheConnection() throws IOException {
    start(10);
    Socket client = connect();
    Bytes largest = message(ANSWER_LIMIT);

    assertThat(call(client, largest)).isEqualTo(largest);
    assertThat(call(client, message(ANSWER_LIMIT + 1)).toUtf8()).contains("answer is larger");
    assertThat(call(client, message(FRAME_LIMIT)).toUtf8()).contains("answer is larger");
    assertThat(call(client, message(FRAME_LIMIT + 1)).toUtf8()).contains("frame limit");
    assertThat(call(client, largest)).isEqualTo(largest);
    await().until(() -> listener.bufferedBytes() == 0);
  }

  @Test
  void honestClientsThatTogetherWantManyTimesTheBudgetAllGetThrough() throws Exception {
    start(100);
    List<FutureTask<Void>> callers = new ArrayList<>();
    for (int i = 0; i < 20; i++) {
      Socket client = connect();
      Bytes message = message(100_000 + random.nextInt(200_000));
      callers.add(
          inBackground(
              () -> {
                for (int calls = 0; calls < 5; calls++) {
                  assertThat(call(client, message)).isEqualTo(message);
                }
              }));
    }
    for (FutureTask<Void> caller : callers) {
      caller.get();
    }
  }

  @Test
  void aConnectionPastTheLimitIsClosedUntilAnotherLeaves() throws IOException {
    start(1);
    Socket first = connect();
    Bytes message = message(10);

    assertThat(connect().getInputStream().read()).isEqualTo(-1);
    assertThat(call(first, message)).isEqualTo(message);
    first.close();
    await().until(() -> listener.connectionCount() == 0);
    assertThat(call(connect(), message)).isEqualTo(message);
  }

  @Test
  void closingAnswersTheCallInFlight() throws Exception {
    start(10);
    Socket idle = connect();
    Socket busy = connect();
    Bytes message = message(10);
    mayAnswer.drainPermits();
    FutureTask<Void> calling =
        inBackground(() -> assertThat(call(busy, message)).isEqualTo(message));
    await().until(mayAnswer::hasQueuedThreads);

    FutureTask<Void> closing = inBackground(listener::close);

    assertThat(idle.getInputStream().read()).isEqualTo(-1);
    assertThat(Ports.isListening("127.0.0.1", idle.getPort())).isFalse();
    assertThat(closing).isNotDone();
    mayAnswer.release();
    calling.get();
    closing.get();
  }

  private void start(int connections) throws IOException {
    Limits limits = new Limits(FRAME_LIMIT, ANSWER_LIMIT, connections, 1_000_000, 1);
    listener = new Listener(limits, null);
    port = listener.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    port.start(connection -> new ThriftFraming(connection, limits, new Echo()).serve());
  }

  private Socket connect() throws IOException {
    Socket client = new Socket(port.address().getAddress(), port.address().getPort());
    client.setTcpNoDelay(true);
    clients.add(client);
    return client;
  }

  private Bytes message(int size) {
    byte[] message = new byte[size];
    random.nextBytes(message);
    message[0] = (byte) 0x80;
    return Bytes.wrap(message);
  }

  private void sendInPieces(Socket client, byte[] stream) throws IOException {
    for (int sent = 0; sent < stream.length; ) {
      int piece = Math.min(stream.length - sent, 1 + random.nextInt(1 << random.nextInt(15)));
      client.getOutputStream().write(stream, sent, piece);
      sent += piece;
    }
  }

  private static Bytes call(Socket client, Bytes message) throws IOException {
    client.getOutputStream().write(new ByteSink().putInt(message.length()).put(message).toArray());
    return receive(client);
  }

  private static Bytes receive(Socket client) throws IOException {
    DataInputStream input = new DataInputStream(client.getInputStream());
    return Bytes.wrap(input.readNBytes(input.readInt()));
  }

  private static FutureTask<Void> inBackground(Work work) {
    FutureTask<Void> task =
        new FutureTask<>(
            () -> {
              work.run();
              return null;
            });
    new Thread(task).start();
    return task;
  }

  private interface Work {
    void run() throws IOException;
  }

  private final class Echo implements ThriftFraming.Conversation {
    @Override
    public Bytes answer(Bytes request, ByteSink reply) {
      mayAnswer.acquireUninterruptibly();
      int start = reply.size();
      try {
        for (int i = 0; i < request.length(); i += 100) {
          reply.put(request.slice(i, Math.min(i + 100, request.length())));
        }
      } catch (RequestException e) {
        reply.truncate(start);
        refuse(request, e, reply);
      }
      return Bytes.EMPTY;
    }

    @Override
    public void refuse(Bytes startOfRequest, RequestException reason, ByteSink reply) {
      reply.put(Bytes.ofUtf8(reason.getMessage()));
    }
  }
}
