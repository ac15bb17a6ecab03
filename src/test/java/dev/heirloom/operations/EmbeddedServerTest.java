package dev.heirloom.operations;

import static dev.heirloom.operations.Calls.FAMILY;
import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.testing.Ports;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnParent;
import java.io.File;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

class EmbeddedServerTest {
  @Test
  void severalRunAtOnceWithTheirOwnDataAndSettings() {
    try (Heirloom first = Heirloom.builder().start();
        Heirloom second = Heirloom.builder().clusterName("B").partitioner("byteordered").start();
        HeirloomClient one = Calls.connect(first);
        HeirloomClient two = Calls.connect(second)) {
      Calls.createKeyspace(one);
      Calls.createKeyspace(two);
      Calls.put(one, "key", "name", new byte[1]);

      assertThat(Calls.row(two, FAMILY, "key")).isEmpty();
      assertThat(two.<String>call(thrift -> thrift.describe_cluster_name())).isEqualTo("B");
      assertThat(two.<String>call(thrift -> thrift.describe_partitioner())).contains("ByteOrdered");
      assertThat(first.address().getAddress().isLoopbackAddress()).isTrue();
    }
  }

  @Test
  void closingLeavesNoThreadPortOrDirectoryEvenWithAClientConnected() {
    Set<Thread> threads = Thread.getAllStackTraces().keySet();
    Set<String> directories = temporaryDirectories();
    Heirloom server = Heirloom.builder().start();
    try (HeirloomClient client = Calls.connect(server)) {
      Calls.createKeyspace(client);

      server.close();
      server.close();

      assertThat(Thread.getAllStackTraces().keySet()).isSubsetOf(threads);
      assertThat(Ports.isListening(server.host(), server.port())).isFalse();
      assertThat(temporaryDirectories()).isSubsetOf(directories);
    }
  }

  @Test
  void aStartThatFailsLeavesNothing() throws Exception {
    try (Heirloom running = Heirloom.builder().start()) {
      Set<String> directories = temporaryDirectories();

      assertThatThrownBy(Heirloom.builder().port(running.port())::start)
          .isInstanceOf(UncheckedIOException.class)
          .hasMessageContaining("cannot listen");
      assertThatThrownBy(Heirloom.builder().listen(InetAddress.getByName("0.0.0.0"))::start)
          .hasMessageContaining("anyone who can reach");
      assertThat(temporaryDirectories()).isSubsetOf(directories);
    }
  }

  @Test
  void theGivenClockExpiresCells() {
    AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2030-01-01T00:00:00Z"));
    try (Heirloom server = Heirloom.builder().clock(now::get).start();
        HeirloomClient client = Calls.connect(server)) {
      Calls.createKeyspace(client);
      Column hourly = Calls.column("name", new byte[1], 1).setTtl(3_600);
      client.run(
          thrift -> thrift.insert(Calls.bytes("key"), new ColumnParent(FAMILY), hourly, ONE));
      assertThat(Calls.row(client, FAMILY, "key")).hasSize(1);

      now.set(now.get().plusSeconds(3_600));

      assertThat(Calls.row(client, FAMILY, "key")).isEmpty();
    }
  }

  /** Those of this process: other JVMs share the temporary directory. */
  private static Set<String> temporaryDirectories() {
    String prefix = "heirloom-" + ProcessHandle.current().pid() + "-";
    return Set.of(
        new File(System.getProperty("java.io.tmpdir")).list((in, name) -> name.startsWith(prefix)));
  }
}
