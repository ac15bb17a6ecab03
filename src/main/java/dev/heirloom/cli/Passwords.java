package dev.heirloom.cli;

import dev.heirloom.tls.Keystore;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where commands get the password of a user or a file. */
final class Passwords {
  private Passwords() {}

  /** For a server, which has nobody to ask: only from the environment. */
  static String required(Map<String, String> environment, String variable, Object owner) {
    String password = environment.get(variable);
    if (password == null) {
      throw new CommandFailure("set " + variable + " to the password of " + owner);
    }
    return password;
  }

  /** A server's keystore or truststore with its password, if a file was given. */
  static @Nullable Keystore keystore(
      @Nullable Path file, Map<String, String> environment, String variable) {
    return file == null ? null : new Keystore(file, required(environment, variable, file));
  }

  /** For a tool: as given, or else from the environment, or else from a prompt. */
  static String orAsk(@Nullable String given, String variable, Object owner) {
    String password = given != null ? given : System.getenv(variable);
    if (password != null) {
      return password;
    }
    return Terminals.console()
        .map(console -> console.readPassword("Password for %s: ", owner))
        .map(String::new)
        .orElseThrow(
            () -> new CommandFailure("No password was given for " + owner + "; set " + variable));
  }
}
