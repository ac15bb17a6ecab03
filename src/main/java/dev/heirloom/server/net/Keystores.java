package dev.heirloom.server.net;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Collections;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** Reads a server's TLS identity. */
public final class Keystores {
  private Keystores() {}

  /** From a PKCS12 or JKS file that holds a private key and its certificate. */
  public static SSLContext serverContext(Path file, String password) throws IOException {
    if (!Files.isRegularFile(file)) {
      throw new IOException("the keystore " + file + " does not exist");
    }
    try {
      KeyStore keys = KeyStore.getInstance(file.toFile(), password.toCharArray());
      requirePrivateKey(keys);
      KeyManagerFactory managers =
          KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
      managers.init(keys, password.toCharArray());
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(managers.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IOException e) {
      throw new IOException(
          "cannot use " + file + " as a PKCS12 or JKS keystore: " + e.getMessage(), e);
    }
  }

  private static void requirePrivateKey(KeyStore keys) throws GeneralSecurityException {
    for (String alias : Collections.list(keys.aliases())) {
      if (keys.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
        return;
      }
    }
    throw new GeneralSecurityException("it holds no private key");
  }
}
