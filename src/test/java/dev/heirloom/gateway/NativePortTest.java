package dev.heirloom.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.cql.BatchStatement;
import com.datastax.oss.driver.api.core.cql.BatchStatementBuilder;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.ResultSet;
import com.datastax.oss.driver.api.core.cql.Row;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.data.UdtValue;
import com.datastax.oss.driver.api.core.type.UserDefinedType;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A driver on the gateway's own native port. */
class NativePortTest {
  @AutoClose private static TestGateway gateway;
  @AutoClose private static CqlSession driver;

  @BeforeAll
  static void connect() throws IOException {
    gateway = TestGateway.before(RealCassandra.shared(Release.V5_0));
    driver =
        DriverSetup.open(
            new ClusterSettings(
                List.of(gateway.server().nativeAddress().orElseThrow()), null, null, null));
    driver.execute(
        "CREATE KEYSPACE drivers WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
  }

  /** Cassandra runs the statements on the first table, and the gateway those on the second. */
  @ParameterizedTest
  @CsvSource({"drivers.forwarded, ''", "drivers.family, WITH COMPACT STORAGE"})
  void aBatchIsWrittenAndReadBackInPages(String table, String storage) {
    driver.execute(
        "CREATE TABLE " + table + " (k int, c int, v text, PRIMARY KEY (k, c)) " + storage);
    PreparedStatement insert =
        driver.prepare("INSERT INTO " + table + " (k, c, v) VALUES (?, ?, ?)");
    BatchStatementBuilder batch = BatchStatement.builder(BatchType.LOGGED);
    IntStream.range(0, 24).forEach(i -> batch.addStatement(insert.bind(i % 3, i, "v" + i)));
    batch.addStatement(
        SimpleStatement.newInstance(
            "INSERT INTO " + table + " (k, c, v) VALUES (0, 24, ?)", "v24"));
    driver.execute(batch.build());

    ResultSet rows =
        driver.execute(SimpleStatement.newInstance("SELECT v FROM " + table).setPageSize(7));

    assertThat(rows.map(row -> row.getString(0)).all())
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 25).mapToObj(i -> "v" + i).toList());
    assertThat(rows.getExecutionInfos()).hasSizeGreaterThanOrEqualTo(4);
  }

  @Test
  void aUserTypeIsDescribedBoundAndRead() {
    driver.execute("CREATE TYPE drivers.place (city text, zip int)");
    driver.execute(
        "CREATE TABLE drivers.homes (id int PRIMARY KEY, at place, past list<frozen<place>>)");
    UserDefinedType place =
        driver
            .refreshSchema()
            .getKeyspace("drivers")
            .orElseThrow()
            .getUserDefinedType("place")
            .orElseThrow();
    UdtValue austin = place.newValue("Austin", 78701);

    driver.execute(
        driver
            .prepare("INSERT INTO drivers.homes (id, at, past) VALUES (1, ?, ?)")
            .bind(austin, List.of(austin)));
    driver.execute("UPDATE drivers.homes SET at.zip = 78702 WHERE id = 1");

    Row home = driver.execute("SELECT at, past FROM drivers.homes").one();
    assertThat(home.getUdtValue("at")).isEqualTo(place.newValue("Austin", 78702));
    assertThat(home.getList("past", UdtValue.class)).containsExactly(austin);
  }
}
