package com.example;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNull;

import dev.heirloom.forked.CsvFields;
import dev.heirloom.forked.ForkedHeirloom;
import dev.heirloom.forked.HeirloomRule;
import java.time.Duration;
import me.prettyprint.cassandra.serializers.CompositeSerializer;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.Composite;
import me.prettyprint.hector.api.beans.HColumn;
import me.prettyprint.hector.api.factory.HFactory;
import org.junit.AfterClass;
import org.junit.BeforeClass;
import org.junit.ClassRule;
import org.junit.Rule;
import org.junit.Test;

public class CitiesTest {
  private static final StringSerializer TEXT = StringSerializer.get();
  private static final CompositeSerializer NAME = CompositeSerializer.get();

  @ClassRule @Rule
  public static final HeirloomRule HEIRLOOM =
      new HeirloomRule(
          ForkedHeirloom.builder()
              .script("atlas.cli")
              .csv(
                  "cities.csv",
                  "Cities",
                  new CsvFields().rowKey("ALL").name("state", "city").value("timezone")));

  private static Cluster cluster;
  private static Keyspace atlas;

  @BeforeClass
  public static void connect() {
    cluster = HFactory.getOrCreateCluster("test", HEIRLOOM.server().hostAndPort());
    atlas = HFactory.createKeyspace("Atlas", cluster);
  }

  @AfterClass
  public static void disconnect() {
    HFactory.shutdownCluster(cluster);
  }

  // Both tests change Reno, so the second passes only if the server was reset.
  @Test
  public void deletesACity() {
    assertEquals("America/Los_Angeles", zoneOf("NV", "Reno"));

    HFactory.createMutator(atlas, TEXT).delete("ALL", "Cities", new Composite("NV", "Reno"), NAME);
    assertNull(zoneOf("NV", "Reno"));
  }

  @Test
  public void forgetsACityAfterItsTime() {
    assertEquals("America/Los_Angeles", zoneOf("NV", "Reno"));
    HFactory.createMutator(atlas, TEXT)
        .insert(
            "ALL",
            "Cities",
            HFactory.createColumn(new Composite("NV", "Reno"), "UTC", NAME, TEXT).setTtl(3600));
    assertEquals("UTC", zoneOf("NV", "Reno"));

    HEIRLOOM.server().advanceClock(Duration.ofHours(2));
    assertNull(zoneOf("NV", "Reno"));
  }

  private static String zoneOf(String state, String city) {
    HColumn<Composite, String> cell =
        HFactory.createColumnQuery(atlas, TEXT, NAME, TEXT)
            .setColumnFamily("Cities")
            .setKey("ALL")
            .setName(new Composite(state, city))
            .execute()
            .get();
    return cell == null ? null : cell.getValue();
  }
}
