package dev.heirloom.migrate.importing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Folders of every format import to the answers of the nodes that wrote them. */
class SampleImportTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("dev.heirloom.migrate.importing.Sample#names")
  void importsTheSnapshotThenTheRestAndThenNothing(String name) throws IOException {
    Sample sample = Sample.unpack(name, scratch);
    Imported imported = sample.target();

    assertThat(imported.from(sample.nodes(), Sample.EARLY).problems).isEmpty();
    assertThat(imported.filesRead).isPositive();
    assertThat(imported.from(sample.nodes(), null).problems).isEmpty();
    assertThat(imported.from(sample.nodes(), null).filesRead).isZero();
    sample.assertAnswersOf(imported);
  }
}
