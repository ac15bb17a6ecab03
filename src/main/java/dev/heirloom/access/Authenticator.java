package dev.heirloom.access;

import dev.heirloom.model.Permissions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Decides who a connection belongs to. */
public interface Authenticator {
  /** Lets everyone do everything, whatever credentials they send. */
  Authenticator OPEN =
      new Authenticator() {
        @Override
        public Optional<Permissions> beforeLogin() {
          return Optional.of(Permissions.ALL);
        }

        @Override
        public Optional<Permissions> login(String user, String password, InetAddress peer) {
          return beforeLogin();
        }
      };

  /**
   * The authenticator for a server at {@code address}. Letting everyone in is the default only on
   * loopback.
   */
  static Authenticator forServer(
      InetAddress address, @Nullable Path usersFile, boolean allowAnonymous) throws IOException {
    if (usersFile != null) {
      return new PasswordAuthenticator(usersFile);
    }
    if (!address.isLoopbackAddress() && !allowAnonymous) {
      throw new IOException(
          "anyone who can reach "
              + address.getHostAddress()
              + " could read and change all data: give --users FILE, or --allow-anonymous");
    }
    return OPEN;
  }

  /** The rights of a new connection, or empty if it must log in first. */
  Optional<Permissions> beforeLogin();

  /**
   * The user's rights, or empty if the credentials are wrong. This may be slow on purpose.
   *
   * @throws dev.heirloom.model.RequestException if too many logins from the peer are failing
   */
  Optional<Permissions> login(String user, String password, InetAddress peer);
}
