package dev.heirloom.rocks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A file, and the SHA-256 that it should have. */
record HashedFile(Path path, String hash) {
  static HashedFile of(Path path) throws IOException {
    MessageDigest digest = sha256();
    Files.copy(path, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return new HashedFile(path, HexFormat.of().formatHex(digest.digest()));
  }

  static String hashOf(String text) {
    return HexFormat.of().formatHex(sha256().digest(text.getBytes(UTF_8)));
  }

  boolean isSound() throws IOException {
    return Files.exists(path) && equals(of(path));
  }

  void verify() throws IOException {
    if (!isSound()) {
      throw damage();
    }
  }

  /** Copies the bytes but not the mode. The copy gets its name once it has been read back. */
  void copyTo(Path target) throws IOException {
    if (!Files.exists(path)) {
      throw damage();
    }
    HashedFile copy = new HashedFile(Directories.partOf(target), hash);
    try {
      try (OutputStream output = Files.newOutputStream(copy.path)) {
        Files.copy(path, output);
      }
      if (!copy.isSound()) {
        throw isSound() ? copy.damage() : damage();
      }
      Directories.rename(copy.path, target);
    } finally {
      Files.deleteIfExists(copy.path);
    }
  }

  private DamageException damage() {
    return new DamageException(path, Files.exists(path) ? "is damaged" : "is missing");
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM has SHA-256", e);
    }
  }
}
