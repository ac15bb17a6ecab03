package dev.heirloom.access;

import dev.heirloom.type.Bytes;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/** A salted PBKDF2-HMAC-SHA256 hash of a password. */
public record PasswordHash(int iterations, Bytes salt, Bytes hash) {
  /** OWASP's advice for this function. */
  private static final int ITERATIONS = 600_000;

  private static final int SALT_BYTES = 16;
  private static final int HASH_BITS = 256;
  private static final Pattern TEXT =
      Pattern.compile("pbkdf2-sha256:([1-9]\\d{0,7}):(\\p{XDigit}{32}):(\\p{XDigit}{64})");

  /** Matches no password, and takes as long as any other hash to say so. */
  static final PasswordHash NOBODY =
      new PasswordHash(ITERATIONS, Bytes.wrap(new byte[SALT_BYTES]), Bytes.EMPTY);

  /** Hashes a password with a new salt, which takes a good part of a second. */
  public static PasswordHash of(String password) {
    return of(password, ITERATIONS);
  }

  static PasswordHash of(String password, int iterations) {
    byte[] salt = new byte[SALT_BYTES];
    new SecureRandom().nextBytes(salt);
    return new PasswordHash(
        iterations, Bytes.wrap(salt), Bytes.wrap(derive(password, salt, iterations)));
  }

  static PasswordHash parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      throw new IllegalArgumentException("the second field is not a password hash");
    }
    return new PasswordHash(
        Integer.parseInt(parts.group(1)), Bytes.ofHex(parts.group(2)), Bytes.ofHex(parts.group(3)));
  }

  String format() {
    return "pbkdf2-sha256:" + iterations + ":" + salt.toHex() + ":" + hash.toHex();
  }

  boolean matches(String password) {
    return MessageDigest.isEqual(derive(password, salt.toArray(), iterations), hash.toArray());
  }

  /** A hash that is quick to check, and so must never leave memory. */
  static PasswordHash quick(String password) {
    return of(password, 1);
  }

  private static byte[] derive(String password, byte[] salt, int iterations) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, iterations, HASH_BITS))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM lacks PBKDF2", e);
    }
  }

  @Override
  public String toString() {
    return "PasswordHash";
  }
}
