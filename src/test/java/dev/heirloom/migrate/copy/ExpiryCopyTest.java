package dev.heirloom.migrate.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.Heirloom;
import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.WriteBatch;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.TestServer;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExpiryCopyTest {
  private static final int TTL = 100_000;
  private static final int AGE = 40_000;

  @Test
  void aCellKeepsTheTimeThatItHasLeft() {
    AtomicLong age = new AtomicLong();
    InstantSource clock = () -> Instant.now().plusSeconds(age.get());
    try (TestServer source = new TestServer(Heirloom.builder().clock(clock));
        TestServer target = new TestServer()) {
      ColumnFamily family = source.family("UTF8Type", "UTF8Type");
      write(source.client(), family, "k", "token", 1);
      Copier copy = new Copier(source.settings(), target.settings());
      age.set(AGE);
      copy.run();

      assertThat(ttl(target, "F1", "k", "token")).isBetween(TTL - AGE - 200, TTL - AGE);
      assertThat(copy.differences()).isEmpty();
      write(target.client(), family, "k", "token", 1);
      assertThat(copy.differences()).singleElement().asString().contains("expires");
    }
  }

  /**
   * A real node's clock cannot be moved, so the timestamps lie. A cell whose time left CQL shows
   * must keep its whole TTL, and any other must be judged by its timestamp.
   */
  @ParameterizedTest
  @EnumSource(names = {"V2_2", "V3_11"})
  void cassandraIsAskedFirstAndTimestampsSecond(Release release) {
    RealCassandra node = RealCassandra.shared(release);
    try (HeirloomClient old = HeirloomClient.connect(node.host(), node.thriftPort());
        TestServer target = new TestServer()) {
      TestServer.enterNewKeyspace(old, "Expiring");
      TestServer.run(
          old,
          """
          create column family Wide with key_validation_class = UTF8Type
            and comparator = 'CompositeType(UTF8Type,LongType(reversed=true))';
          create column family Supers with key_validation_class = UTF8Type and column_type = Super
            and comparator = UTF8Type and subcomparator = UTF8Type;
          create column family Users with key_validation_class = UTF8Type and comparator = UTF8Type
            and column_metadata = [{column_name: declared, validation_class: BytesType}];
          """);
      long then = Expiry.now() - AGE;
      for (int i = 0; i < 40; i++) {
        write(
            old,
            old.family("Wide"),
            "k" + i % 2,
            i < 14 ? "a" + i / 2 : "a" + i % 7 + ":" + i,
            then * 1_000_000);
        write(old, old.family("Supers"), "k", "s" + i, then * 1_000_000);
      }
      write(old, old.family("Users"), "k", "declared", 1);
      write(old, old.family("Users"), "k", "micros", then * 1_000_000);
      write(old, old.family("Users"), "k", "millis", then * 1_000);
      write(old, old.family("Users"), "k", "version", 2);
      Copier copy = new Copier(old.settings(), target.settings());

      assertThatThrownBy(copy::run).hasMessageContaining("Users['k']['version'] has a TTL");
      assertThat(copy.run("--unknown-expiry=skip"))
          .contains(
              "Supers: 40 cells in 1 rows\n",
              "Wide: 40 cells in 2 rows\n",
              "Users: 4 cells in 1 rows; the expiry of 2 was taken from their timestamps; 1 of unknown");
      assertThat(copy.differences())
          .containsExactly("Users['k']['version']: missing from the target");
      copy.run("--unknown-expiry=restart");
      assertThat(copy.differences()).isEmpty();

      target.client().use("Expiring");
      assertThat(
              List.of(
                  ttl(target, "Wide", "k1", "a0"),
                  ttl(target, "Users", "k", "declared"),
                  ttl(target, "Users", "k", "version")))
          .allSatisfy(ttl -> assertThat(ttl).isBetween(TTL - 500, TTL));
      assertThat(List.of(ttl(target, "Users", "k", "micros"), ttl(target, "Users", "k", "millis")))
          .allSatisfy(ttl -> assertThat(ttl).isBetween(TTL - AGE - 500, TTL - AGE));
    }
  }

  private static void write(
      HeirloomClient client, ColumnFamily family, String key, String name, long timestamp) {
    FamilyDefinition definition = family.definition();
    Bytes parent = definition.isSuper() ? Bytes.ofUtf8("p" + name.length()) : null;
    WriteBatch batch = new WriteBatch(definition);
    batch.add(
        new Address(Bytes.ofUtf8(key), parent, definition.columnNameType().parse(name)),
        Bytes.ofUtf8("v"),
        timestamp,
        TTL);
    batch.send(client);
  }

  private static int ttl(TestServer server, String family, String key, String name) {
    DataType names = server.client().family(family).definition().comparator();
    return server.client().family(family).row(key).get(names.parse(name)).orElseThrow().ttl();
  }
}
