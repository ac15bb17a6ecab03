package dev.heirloom.tls;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** A PKCS #12 or JKS file, and its password. */
public final class Keystore {
  private final Path file;
  private final char[] password;

  public Keystore(Path file, String password) {
    this.file = file;
    this.password = password.toCharArray();
  }

  /**
   * TLS for either side.
   *
   * @param identity holds the key and certificate to show, or is null to show none
   * @param trusted holds the certificates to trust, or is null for those that the JVM trusts
   * @throws IOException naming a file that cannot be used, and why
   */
  public static SSLContext context(@Nullable Keystore identity, @Nullable Keystore trusted)
      throws IOException {
    try {
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(
          identity == null ? null : identity.keyManagers(),
          trusted == null ? null : trusted.trustManagers(),
          null);
      return context;
    } catch (GeneralSecurityException e) {
      throw new IOException("the JVM's TLS settings are unusable: " + e.getMessage(), e);
    }
  }

  private KeyManager[] keyManagers() throws IOException {
    try {
      KeyStore keys = load();
      requirePrivateKey(keys);
      KeyManagerFactory factory =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      factory.init(keys, password);
      return factory.getKeyManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw unusable("keystore", e);
    }
  }

  private TrustManager[] trustManagers() throws IOException {
    try {
      TrustManagerFactory factory =
          TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
      factory.init(load());
      return factory.getTrustManagers();
    } catch (GeneralSecurityException | IOException e) {
      throw unusable("truststore", e);
    }
  }

  private KeyStore load() throws GeneralSecurityException, IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("it does not exist");
    }
    return KeyStore.getInstance(file.toFile(), password);
  }

  private static void requirePrivateKey(KeyStore keys) throws GeneralSecurityException {
    for (String alias : Collections.list(keys.aliases())) {
      if (keys.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        return;
      }
    }
    throw new GeneralSecurityException("it holds no private key");
  }

  private IOException unusable(String role, Exception cause) {
    return new IOException(
        "cannot use %s as a PKCS #12 or JKS %s: %s".formatted(file, role, cause.getMessage()),
        cause);
  }
}
