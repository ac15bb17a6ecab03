package dev.heirloom.operations;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.Heirloom;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A server that cannot start says why in one line. */
@Timeout(60)
class ServeFailureTest {
  @TempDir private Path data;

  @ParameterizedTest
  @CsvSource({
    "--listen=0.0.0.0, --allow-anonymous",
    "--users=no-such-file, no-such-file does not exist",
    "--keystore=server.p12, HEIRLOOM_KEYSTORE_PASSWORD",
    "--partitioner=ordered, 'murmur3, random or byteordered'",
    "--max-frame-mb=0, frame size",
    "--max-answer-mb=4096, answer size",
    "--cql=127.0.0.1:1, --data has no effect with --cql",
    "--peers=127.0.0.2, only for gateways",
    "--cache-mb=0, --cache-mb"
  })
  void aBadSettingLeavesNothingBehind(String option, String advice) {
    assertFails(Outcome.of("serve", "--port=0", "--data", data, option), advice);
    assertThat(data).isEmptyDirectory();
  }

  @Test
  void aPortOrADirectoryInUseIsNamed() {
    try (Heirloom running = Heirloom.builder().directory(data).partitioner("random").start()) {
      assertFails(
          Outcome.of("serve", "--port", running.port(), "--data", data),
          "cannot listen on 127.0.0.1:" + running.port());
      assertFails(
          Outcome.of("serve", "--port=0", "--data", data, "--partitioner=random"),
          data + " is in use");
    }
    assertFails(
        Outcome.of("serve", "--port=0", "--data", data, "--partitioner=murmur3"),
        "RandomPartitioner");
  }

  @Test
  void aMisusedOptionIsNotBuriedUnderTheHelp() {
    Outcome outcome = Outcome.of("serve", "--port=70000");

    assertThat(outcome.text()).hasLineCount(2).contains("0 to 65535", "heirloom serve --help");
    assertThat(outcome.status()).isEqualTo(2);
  }

  private static void assertFails(Outcome outcome, String advice) {
    assertThat(outcome.text()).hasLineCount(1).contains(advice);
    assertThat(outcome.status()).isOne();
  }
}
