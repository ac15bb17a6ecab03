package dev.heirloom.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Keystores for TLS on loopback. Each serves as its own truststore. */
public final class SelfSigned {
  public static final String PASSWORD = "keystore-secret";

  private SelfSigned() {}

  /** Makes one whose certificate bears these names, such as {@code ip:127.0.0.1}. */
  public static Path keystore(Path file, String names) throws IOException, InterruptedException {
    ProcessBuilder keytool =
        new ProcessBuilder(Path.of(Project.JAVA).resolveSibling("keytool").toString());
    List<String> command = keytool.command();
    command.addAll(List.of("-genkeypair", "-keyalg", "EC", "-dname", "CN=test"));
    // Valid since yesterday, in case the clock is set back.
    command.addAll(List.of("-ext", "SAN=" + names, "-startdate", "-1d"));
    command.addAll(List.of("-keystore", file.toString(), "-storepass", PASSWORD));
    Finished made = Finished.run(keytool);
    assertThat(made.status()).as(made.out()).isZero();
    return file;
  }
}
