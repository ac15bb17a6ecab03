package dev.heirloom.testing;

import java.io.IOException;
import java.io.OutputStream;

/** Runs Cassandra until standard input ends, so that a node never outlives a killed test JVM. */
public final class TetheredNode {
  private TetheredNode() {}

  public static void main(String[] args) throws Exception {
    Thread tether = new Thread(TetheredNode::haltWhenInputEnds, "tether");
    tether.setDaemon(true);
    tether.start();
    Class.forName("org.apache.cassandra.service.CassandraDaemon")
        .getMethod("main", String[].class)
        .invoke(null, (Object) args);
  }

  private static void haltWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      e.printStackTrace();
    }
    Runtime.getRuntime().halt(1);
  }
}
