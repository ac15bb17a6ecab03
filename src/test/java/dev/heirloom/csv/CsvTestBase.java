package dev.heirloom.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.TestServer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class CsvTestBase {
  static final String HEADER = "country,state,city,timezone\n";

  @AutoClose final TestServer server = new TestServer();

  @AfterEach
  void noCursorIsLeftOpen() {
    server.assertNoOpenCursors();
  }

  ColumnFamily cityFamily() {
    return server.family("CompositeType(UTF8Type,UTF8Type,UTF8Type)", "UTF8Type");
  }

  static CsvMapping cities() {
    return new CsvMapping().rowKey("ALL").name("country", "state", "city").value("timezone");
  }

  CsvLoader loader(ColumnFamily family, CsvMapping mapping) {
    return new CsvLoader(server.settings(), family.definition().name(), mapping);
  }

  static CsvLoader.Result load(CsvLoader loader, String text) throws IOException {
    return load(loader, text.getBytes(UTF_8));
  }

  static CsvLoader.Result load(CsvLoader loader, byte[] file) throws IOException {
    return loader.load(new ByteArrayInputStream(file));
  }
}
