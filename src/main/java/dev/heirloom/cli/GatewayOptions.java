package dev.heirloom.cli;

import dev.heirloom.gateway.ClusterSettings;
import dev.heirloom.gateway.GatewayBackend;
import dev.heirloom.gateway.GatewayStore;
import dev.heirloom.server.Backend;
import dev.heirloom.tls.Keystore;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How {@code serve} and the upgrade commands reach a Cassandra cluster through CQL. */
final class GatewayOptions {
  private static final String PASSWORD = "HEIRLOOM_CQL_PASSWORD";
  private static final String TRUSTSTORE_PASSWORD = "HEIRLOOM_CQL_TRUSTSTORE_PASSWORD";
  private static final String KEYSTORE_PASSWORD = "HEIRLOOM_CQL_KEYSTORE_PASSWORD";

  @Option(
      names = "--cql",
      paramLabel = "HOST[:PORT]",
      split = ",",
      converter = NodeAddress.class,
      description = "Use the cluster of Cassandra 3.11 to 5.0 that has these nodes (port 9042).")
  List<InetSocketAddress> nodes = new ArrayList<>();

  @Option(
      names = "--cql-user",
      paramLabel = "ROLE",
      description = "Log in to Cassandra as this role, with the password in " + PASSWORD + ".")
  @Nullable String role;

  @Option(names = "--cql-tls", description = "Use TLS to Cassandra, and trust what the JVM trusts.")
  boolean tls;

  @Option(
      names = "--cql-truststore",
      paramLabel = "FILE",
      description =
          "Use TLS to Cassandra, and trust this PKCS #12 or JKS file. Its password is read from "
              + TRUSTSTORE_PASSWORD
              + ".")
  @Nullable Path truststore;

  @Option(
      names = "--cql-keystore",
      paramLabel = "FILE",
      description =
          "Use TLS to Cassandra, and show it the certificate in this file. Its password is read"
              + " from "
              + KEYSTORE_PASSWORD
              + ".")
  @Nullable Path keystore;

  /** Whether to be a gateway. Its other options alone would serve an empty local store instead. */
  boolean isChosen() {
    if (nodes.isEmpty() && (role != null || usesTls())) {
      throw new CommandFailure("name Cassandra's nodes with --cql, or leave out its other options");
    }
    return !nodes.isEmpty();
  }

  Backend open(@Nullable String datacenter) throws IOException {
    return GatewayBackend.connect(settings(datacenter, System.getenv()));
  }

  /** For a tool, which works in the datacenter of the nodes that were named. */
  GatewayStore connect() throws IOException {
    return GatewayStore.connect(settings(null, System.getenv()));
  }

  ClusterSettings settings(@Nullable String datacenter, Map<String, String> environment)
      throws IOException {
    return new ClusterSettings(
        nodes,
        datacenter,
        role == null
            ? null
            : new ClusterSettings.Login(role, Passwords.required(environment, PASSWORD, role)),
        usesTls() ? tlsContext(environment) : null);
  }

  private boolean usesTls() {
    return tls || truststore != null || keystore != null;
  }

  private SSLContext tlsContext(Map<String, String> environment) throws IOException {
    return Keystore.context(
        Passwords.keystore(keystore, environment, KEYSTORE_PASSWORD),
        Passwords.keystore(truststore, environment, TRUSTSTORE_PASSWORD));
  }

  /** A node's address, by default with the native transport's port. */
  static final class NodeAddress extends AddressConverter {
    NodeAddress() {
      super(9042);
    }
  }
}
