package dev.heirloom.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.heirloom.benchmark.Server.Sync;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** Keeps the benchmark in working order. It judges no speed. */
class BenchmarkIT {
  @Test
  void everyWorkloadGetsTheRightAnswersAndWouldNoticeAWrongOne() throws Exception {
    assumeTrue(Files.exists(Path.of("/proc/self/stat")), "The benchmark needs Linux");
    Settings settings = new Settings();
    settings.cells = Cells.WIDE_ROW;
    HeirloomServer.install();
    try (Server server = new HeirloomServer(settings.host, Sync.PERIODIC)) {
      server.start();
      try (Crew crew = new Crew(server, 2)) {
        new Reads(settings.cells).load(crew);
        assertThat(Comparison.allWorkloads(settings))
            .hasSize(11)
            .allSatisfy(
                each -> assertThat(new Timer(0.02, 0).measure(each, crew).p99()).isPositive());

        assertThat(new Cliffs(crew, 2_000, Duration.ofSeconds(1), new Timer(0.02, 0)).measure())
            .containsOnlyKeys(Cliffs.Figure.values());

        crew.first().insert(Family.WIDE, 0, 7, Cells.TIMESTAMP + 1);
        assertThatThrownBy(() -> crew.first().expectGroup(Family.WIDE, 0, 0))
            .isInstanceOf(WrongAnswerException.class);
      }
    }
  }
}
