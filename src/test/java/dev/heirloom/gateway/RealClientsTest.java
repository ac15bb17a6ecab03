package dev.heirloom.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.testing.Project;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the tests of src/it/clients through a gateway. It uses the copy of them that {@code mvn
 * verify} leaves in target, and must be asked for.
 */
@EnabledIfEnvironmentVariable(named = TestGateway.RELEASES, matches = ".+")
class RealClientsTest {
  @TempDir Path scratch;

  @ParameterizedTest
  @MethodSource("dev.heirloom.testing.TestGateway#releases")
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void theyPass(Release release) throws Exception {
    Path target = Project.ROOT.resolve("target");
    assertThat(target.resolve("it/clients/pom.xml")).as("what mvn verify leaves").exists();
    try (RealCassandra node =
            RealCassandra.builder(release).set("batch_size_fail_threshold_in_kb", 16_384).start();
        TestGateway gateway = TestGateway.before(node)) {
      Path log = scratch.resolve("maven.log");
      ProcessBuilder maven =
          new ProcessBuilder(
              "mvn",
              "--batch-mode",
              "--fail-at-end",
              "--file=" + target.resolve("it/clients/pom.xml"),
              "--global-settings=" + target.resolve("it/interpolated-settings.xml"),
              "-Dmaven.repo.local=" + target.resolve("it-repository"),
              "--projects=cassandra-thrift,hector,astyanax,janusgraph",
              "test");
      maven.environment().put("HEIRLOOM_TEST_GATEWAY_PORT", Integer.toString(gateway.port()));

      int status = maven.redirectErrorStream(true).redirectOutput(log.toFile()).start().waitFor();

      String output = Files.readString(log);
      output
          .lines()
          .filter(line -> line.contains("Tests run:") && line.contains("Test"))
          .forEach(System.out::println);
      assertThat(status).as(output).isZero();
    }
  }
}
