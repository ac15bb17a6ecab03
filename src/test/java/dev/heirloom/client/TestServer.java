package dev.heirloom.client;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.shell.Scripts;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.type.DataType;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;

/** A server with a keyspace of its own, in which tests make families as they go. */
public final class TestServer implements AutoCloseable {
  public static final String KEYSPACE = "Tools";

  private final Heirloom server;
  private final HeirloomClient client;
  private int families;

  public TestServer() {
    this(Heirloom.builder());
  }

  public TestServer(Heirloom.Builder builder) {
    server = builder.start();
    client = HeirloomClient.connect(server.host(), server.port());
    enterNewKeyspace(client, KEYSPACE);
  }

  public static void enterNewKeyspace(HeirloomClient client, String name) {
    KsDef keyspace =
        new KsDef(name, "SimpleStrategy", List.of())
            .setStrategy_options(Map.of("replication_factor", "1"));
    client.call(thrift -> thrift.system_add_keyspace(keyspace));
    client.use(name);
  }

  public static ColumnFamily create(HeirloomClient client, CfDef family) {
    client.call(thrift -> thrift.system_add_column_family(family));
    return client.family(family.getName());
  }

  /** Runs statements of the shell. */
  public static void run(HeirloomClient client, String script) {
    try {
      Scripts.runCli(client, new StringReader(script), Writer.nullWriter());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs statements of CQL, and returns what the shell prints. */
  public static String cql(HeirloomClient client, String script) {
    try {
      StringWriter printed = new StringWriter();
      Scripts.runCql(client, new StringReader(script), printed);
      return printed.toString();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Every cell as {@code key/name = value}, with a super column's subcolumns in brackets. */
  public static List<String> dump(ColumnFamily family) {
    return family.scan().stream()
        .sorted((a, b) -> a.key().compareTo(b.key()))
        .flatMap(row -> row.iterator().stream().map(cell -> row.keyText() + "/" + cell))
        .toList();
  }

  public HeirloomClient client() {
    return client;
  }

  public ConnectionSettings settings() {
    return client.settings();
  }

  public ColumnFamily family(String comparator, String values) {
    return family("UTF8Type", comparator, values, "");
  }

  public ColumnFamily family(DataType keys, DataType comparator, DataType values) {
    return family(keys.toString(), comparator.toString(), values.toString(), "");
  }

  public ColumnFamily superFamily(String subcomparator, String values) {
    String options = "and column_type = Super and subcomparator = " + subcomparator;
    return family("UTF8Type", "UTF8Type", values, options);
  }

  /** {@code options} continue the shell's {@code create column family}. */
  public ColumnFamily family(String keys, String comparator, String values, String options) {
    String name = "F" + ++families;
    run(
        client,
        """
        create column family %s with key_validation_class = '%s' and comparator = '%s'
          and default_validation_class = '%s' %s;
        """
            .formatted(name, keys, comparator, values, options));
    return client.family(name);
  }

  public void assertNoOpenCursors() {
    OpenCursors.assertNone(server);
  }

  @Override
  public void close() {
    try (server;
        client) {
      assertNoOpenCursors();
    }
  }
}
