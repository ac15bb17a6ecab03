package dev.heirloom.access;

import dev.heirloom.model.Permissions;
import java.net.InetAddress;
import java.util.Optional;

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

  /** The rights of a new connection, or empty if it must log in first. */
  Optional<Permissions> beforeLogin();

  /** The user's rights, or empty if the credentials are wrong. This may be slow on purpose. */
  Optional<Permissions> login(String user, String password, InetAddress peer);
}
