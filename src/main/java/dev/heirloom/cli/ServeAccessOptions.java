package dev.heirloom.cli;

import dev.heirloom.access.Authenticator;
import dev.heirloom.tls.Keystore;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code serve} that decide who gets in. */
final class ServeAccessOptions {
  private static final String PASSWORD_VARIABLE = "HEIRLOOM_KEYSTORE_PASSWORD";

  @Option(
      names = "--users",
      paramLabel = "FILE",
      description = "Require a login from this file; see `heirloom users`.")
  @Nullable Path users;

  @Option(
      names = "--allow-anonymous",
      description = "Serve an address other than loopback without --users.")
  boolean allowAnonymous;

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description =
          "Require TLS, with the key in this PKCS #12 or JKS file. Its password is read from "
              + PASSWORD_VARIABLE
              + ".")
  @Nullable Path keystore;

  Authenticator authenticator(InetAddress address) throws IOException {
    return Authenticator.forServer(address, users, allowAnonymous);
  }

  @Nullable SSLContext tls() throws IOException {
    Keystore identity = Passwords.keystore(keystore, System.getenv(), PASSWORD_VARIABLE);
    return identity == null ? null : Keystore.context(identity, null);
  }
}
