package dev.heirloom.cli;

import dev.heirloom.client.ConnectionSettings;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code copy} reaches its two servers. */
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class CopyOptions {
  private final ConnectionOptions source = new ConnectionOptions("HEIRLOOM_FROM_");
  private final ConnectionOptions target = new ConnectionOptions("HEIRLOOM_TO_");

  @Option(
      names = "--from",
      required = true,
      paramLabel = "HOST:PORT",
      converter = ThriftAddress.class,
      description = "The source.")
  InetSocketAddress from;

  @Option(
      names = "--to",
      required = true,
      paramLabel = "HOST:PORT",
      converter = ThriftAddress.class,
      description = "The target.")
  InetSocketAddress to;

  ConnectionSettings source() {
    return source.settings().withAddress(from.getHostString(), from.getPort());
  }

  ConnectionSettings target() {
    return target.settings().withAddress(to.getHostString(), to.getPort());
  }

  @Option(
      names = "--from-username",
      paramLabel = "NAME",
      description = "Log in to the source. Set HEIRLOOM_FROM_PASSWORD, or be asked for it.")
  void fromUsername(@Nullable String name) {
    source.username = name;
  }

  @Option(
      names = "--to-username",
      paramLabel = "NAME",
      description = "Log in to the target. Set HEIRLOOM_TO_PASSWORD, or be asked for it.")
  void toUsername(@Nullable String name) {
    target.username = name;
  }

  @Option(names = "--from-tls", description = "Use TLS to the source, with the JVM's trust.")
  void fromTls(boolean tls) {
    source.tls = tls;
  }

  @Option(names = "--to-tls", description = "Use TLS to the target, with the JVM's trust.")
  void toTls(boolean tls) {
    target.tls = tls;
  }

  @Option(
      names = "--from-truststore",
      paramLabel = "FILE",
      description = "Use TLS to the source. Set HEIRLOOM_FROM_TRUSTSTORE_PASSWORD, or be asked.")
  void fromTruststore(@Nullable Path file) {
    source.truststore = file;
  }

  @Option(
      names = "--to-truststore",
      paramLabel = "FILE",
      description = "Use TLS to the target. Set HEIRLOOM_TO_TRUSTSTORE_PASSWORD, or be asked.")
  void toTruststore(@Nullable Path file) {
    target.truststore = file;
  }

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      defaultValue = "60",
      converter = Converters.Seconds.class,
      description = "How long to wait for an answer (default: ${DEFAULT-VALUE}).")
  void timeout(int seconds) {
    source.timeoutSeconds = seconds;
    target.timeoutSeconds = seconds;
  }

  static final class ThriftAddress extends AddressConverter {
    ThriftAddress() {
      super(ConnectionOptions.THRIFT_PORT);
    }
  }
}
