package dev.heirloom.benchmark;

import static dev.heirloom.benchmark.WrongAnswerException.check;

import dev.heirloom.benchmark.Server.Sync;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import java.io.IOException;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;

/** The {@code load} command, its JVM's start included, beside the batch workload. */
record Loading(Settings settings, Report report) {
  private static final String ROW = "ALL";

  /** Each has a new server, so that neither pays for the other's compactions. */
  void run() throws Exception {
    double batched;
    try (Server server = new HeirloomServer(settings.host, Sync.PERIODIC)) {
      server.start();
      try (Crew crew = new Crew(server, settings.connections)) {
        batched = settings.timer().measure(Writes.BATCH, crew).perSecond() * Cells.GROUP;
      }
    }
    double loaded = settings.hugeRow / secondsOnANewServer();
    report.table("The loader", "", "heirloom load", "The batch workload", "Share");
    report.row("Cells a second", loaded, batched, loaded / batched);
    report.atLeast("The loader's share of the batch workload's speed", loaded / batched, 0.5);
  }

  private double secondsOnANewServer() throws Exception {
    Path csv = Server.WORK.resolve("cells.csv");
    try (Server server = new HeirloomServer(settings.host, Sync.PERIODIC)) {
      writeCsv(csv);
      server.start();
      Family family = new Family("loaded", "UTF8Type");
      try (Crew crew = new Crew(server, 1)) {
        crew.first()
            .thrift
            .system_add_column_family(family.definition().setKey_validation_class("UTF8Type"));
      }
      return secondsToLoad(csv, server.address(), family);
    } finally {
      Files.deleteIfExists(csv);
    }
  }

  /** Names and values are as long as the batch workload's. */
  private void writeCsv(Path csv) throws IOException {
    try (Writer out = Files.newBufferedWriter(csv)) {
      out.write("group,item,field,value\n");
      for (int cell = 0; cell < settings.hugeRow; cell++) {
        String noise = HexFormat.of().toHexDigits(Cells.noise(0, cell, Cells.TIMESTAMP));
        out.write(String.join(",", Cells.nameParts(cell)) + "," + noise + "abcdefghabcdefgh\n");
      }
    }
  }

  private double secondsToLoad(Path csv, InetSocketAddress server, Family family) throws Exception {
    long start = System.nanoTime();
    Process loader =
        HeirloomServer.heirloom(
            "load",
            csv,
            "--host=" + server.getHostString(),
            "--port=" + server.getPort(),
            "--keyspace=" + Family.KEYSPACE,
            "--column-family=" + family.name(),
            "--row-key=" + ROW,
            "--name=group,item,field",
            "--value=value");
    check(loader.waitFor() == 0, "the loader failed: see heirloom.log in " + Server.WORK);
    double seconds = (System.nanoTime() - start) / 1e9;
    ConnectionSettings where = ConnectionSettings.of(server.getHostString(), server.getPort());
    try (HeirloomClient client = HeirloomClient.connect(where.withKeyspace(Family.KEYSPACE))) {
      long stored = client.family(family.name()).row(ROW).slice().count();
      check(stored == settings.hugeRow, "the loader stored " + stored + " cells");
    }
    return seconds;
  }
}
