package dev.heirloom.benchmark;

import com.sun.tools.attach.VirtualMachine;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import javax.management.JMX;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/** A real Cassandra with its default settings, a heap of 2 GB and the G1 collector. */
final class CassandraServer extends Server {
  private final Release release;
  private final RealCassandra.Builder builder;
  private RealCassandra node;

  /** What {@code nodetool flush} and {@code nodetool compact} call. */
  public interface StorageService {
    void forceKeyspaceFlush(String keyspace, String... families);

    void forceKeyspaceCompaction(boolean splitOutput, String keyspace, String... families);
  }

  CassandraServer(Release release, String host, Sync sync) throws IOException {
    this.release = release;
    builder = RealCassandra.builder(release).host(host).directory(directory);
    builder.jvmOptions("-Xms2g", "-Xmx2g", "-XX:+UseG1GC");
    if (sync == Sync.ALWAYS) {
      builder.set("commitlog_sync", "batch").set("commitlog_sync_batch_window_in_ms", 2);
      builder.set("commitlog_sync_period_in_ms", null);
    }
  }

  @Override
  String name() {
    return "Cassandra " + release.version();
  }

  @Override
  InetSocketAddress address() {
    return new InetSocketAddress(node.host(), node.thriftPort());
  }

  @Override
  protected ProcessHandle launch() {
    node = builder.start();
    return node.process();
  }

  @Override
  void stop() {
    if (node != null) {
      node.close();
    }
  }

  @Override
  protected Path compact() throws Exception {
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(node.process().pid()));
    JMXServiceURL agent = new JMXServiceURL(jvm.startLocalManagementAgent());
    jvm.detach();
    try (JMXConnector connector = JMXConnectorFactory.connect(agent)) {
      StorageService storage =
          JMX.newMBeanProxy(
              connector.getMBeanServerConnection(),
              new ObjectName("org.apache.cassandra.db:type=StorageService"),
              StorageService.class);
      storage.forceKeyspaceFlush(Family.KEYSPACE);
      storage.forceKeyspaceCompaction(false, Family.KEYSPACE);
    }
    meter().awaitQuiet(); // It deletes the files that were compacted in the background.
    stop();
    return directory.resolve("data").resolve(Family.KEYSPACE);
  }
}
