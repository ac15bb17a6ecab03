package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.heirloom.csv.CsvMapping;
import dev.heirloom.junit.HeirloomExtension;
import java.time.Duration;
import java.util.List;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.factory.HFactory;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AtlasTest {
  @RegisterExtension
  static final HeirloomExtension HEIRLOOM =
      HeirloomExtension.create()
          .script("atlas.cli")
          .csv(
              "cities.csv",
              "Cities",
              new CsvMapping().rowKey("ALL").name("state", "city").value("timezone"));

  static Cluster cluster;
  static Atlas atlas;

  @BeforeAll
  static void connect() {
    cluster = HFactory.getOrCreateCluster("test", HEIRLOOM.hostAndPort());
    atlas = new Atlas(HFactory.createKeyspace("Atlas", cluster));
  }

  @AfterAll
  static void disconnect() {
    HFactory.shutdownCluster(cluster);
  }

  @Test
  void listsTheCitiesOfOneState() {
    assertEquals(List.of("Austin", "El Paso"), atlas.citiesOf("TX"));
  }

  @Test
  void forgetsACityAfterItsTime() {
    atlas.addFor(Duration.ofDays(9), "NV", "Black Rock City", "America/Los_Angeles");
    assertEquals(List.of("Black Rock City", "Reno"), atlas.citiesOf("NV"));

    HEIRLOOM.advanceClock(Duration.ofDays(10));
    assertEquals(List.of("Reno"), atlas.citiesOf("NV"));
  }
}
