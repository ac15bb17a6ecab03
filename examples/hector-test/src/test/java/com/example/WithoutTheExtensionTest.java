package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.heirloom.Heirloom;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.factory.HFactory;
import org.junit.jupiter.api.Test;

class WithoutTheExtensionTest {
  @Test
  void startsAServerByHand() {
    try (Heirloom server = Heirloom.builder().start()) {
      Cluster cluster = HFactory.getOrCreateCluster("own", server.host() + ":" + server.port());
      assertEquals("Test Cluster", cluster.describeClusterName());
      HFactory.shutdownCluster(cluster);
    }
  }
}
