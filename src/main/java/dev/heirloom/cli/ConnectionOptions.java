package dev.heirloom.cli;

import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.HeirloomClient;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a tool reaches its server. The names are cassandra-cli's, so {@code -h} is not help. */
final class ConnectionOptions {
  static final int THRIFT_PORT = 9160;

  @Option(
      names = {"-h", "--host", "-host"},
      paramLabel = "HOST",
      description = "The server's name or address (default: ${DEFAULT-VALUE}).")
  String host = "127.0.0.1";

  @Option(
      names = {"-p", "--port", "-port"},
      paramLabel = "PORT",
      converter = Converters.Port.class,
      description = "Its Thrift port (default: ${DEFAULT-VALUE}).")
  int port = THRIFT_PORT;

  @Option(
      names = {"-k", "--keyspace", "-keyspace"},
      paramLabel = "NAME",
      description = "The keyspace.")
  @Nullable String keyspace;

  @Option(
      names = {"-u", "--username", "-username"},
      paramLabel = "NAME",
      description = "Log in as this user.")
  @Nullable String username;

  @Option(
      names = {"-pw", "--password", "-password"},
      paramLabel = "TEXT",
      description = "The password. Safer: set HEIRLOOM_PASSWORD, or be asked for it.")
  @Nullable String password;

  @Option(names = "--tls", description = "Use TLS, and trust what the JVM trusts.")
  boolean tls;

  @Option(
      names = {"-ts", "--truststore"},
      paramLabel = "FILE",
      description = "Use TLS, and trust the certificates in this PKCS #12 or JKS file.")
  @Nullable Path truststore;

  @Option(
      names = {"-tspw", "--truststore-password"},
      paramLabel = "TEXT",
      description = "Its password. Or set HEIRLOOM_TRUSTSTORE_PASSWORD, or be asked for it.")
  @Nullable String truststorePassword;

  @Option(
      names = "--timeout",
      paramLabel = "SECONDS",
      converter = Converters.Seconds.class,
      description = "How long to wait for an answer (default: ${DEFAULT-VALUE}).")
  int timeoutSeconds = 60;

  private final String variablePrefix;

  ConnectionOptions() {
    this("HEIRLOOM_");
  }

  /** Looks for passwords in environment variables that start with this prefix. */
  ConnectionOptions(String variablePrefix) {
    this.variablePrefix = variablePrefix;
  }

  /** The settings that the options spell. This may ask for passwords, so call it once. */
  ConnectionSettings settings() {
    ConnectionSettings settings =
        ConnectionSettings.of(host, port)
            .withKeyspace(keyspace)
            .withTimeout(Duration.ofSeconds(timeoutSeconds));
    if (username != null) {
      settings =
          settings.withLogin(
              username, Passwords.orAsk(password, variablePrefix + "PASSWORD", username));
    }
    if (truststore != null) {
      return settings.withTls(
          truststore,
          Passwords.orAsk(truststorePassword, variablePrefix + "TRUSTSTORE_PASSWORD", truststore));
    }
    return tls ? settings.withTls(defaultTls()) : settings;
  }

  HeirloomClient connect() {
    return HeirloomClient.connect(settings());
  }

  private static SSLContext defaultTls() {
    try {
      return SSLContext.getDefault();
    } catch (NoSuchAlgorithmException e) {
      throw new CommandFailure("The JVM's TLS settings are unusable: " + e.getMessage());
    }
  }
}
