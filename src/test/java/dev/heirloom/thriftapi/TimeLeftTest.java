package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.path;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.thrift.Compression;
import java.time.Duration;
import org.apache.thrift.TException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class TimeLeftTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  @Test
  void onlyTheConnectionThatAsksSeesTtlsCountDown() throws TException {
    ThriftClient asking = SERVER.connect();
    ThriftClient other = SERVER.connect();
    other.system_add_column_family(SERVER.family("F"));
    other.insert(text("k"), parent("F"), column("a", "b", 1).setTtl(100), ONE);
    SERVER.advance(Duration.ofSeconds(30));

    asking.execute_cql3_query(text("REPORT TTL LEFT"), Compression.NONE, ONE);

    assertThat(asking.get(text("k"), path("F", "a"), ONE).column.ttl).isEqualTo(70);
    assertThat(other.get(text("k"), path("F", "a"), ONE).column.ttl).isEqualTo(100);
  }
}
