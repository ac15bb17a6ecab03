package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClassPathTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "ch.qos.logback.classic.Logger",
        "com.datastax.oss.driver.api.core.CqlSession",
        "com.github.benmanes.caffeine.cache.Cache",
        "com.google.gson.Gson",
        "de.siegmar.fastcsv.reader.CsvReader",
        "io.micrometer.core.instrument.Meter",
        "me.tongfei.progressbar.ProgressBar",
        "org.apache.thrift.TConfiguration",
        "org.jline.reader.LineReader",
        "picocli.CommandLine"
      })
  void theLibraryDoesNotBring(String name) {
    assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
  }
}
