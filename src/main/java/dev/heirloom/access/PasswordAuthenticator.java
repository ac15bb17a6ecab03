package dev.heirloom.access;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.heirloom.model.Permissions;
import dev.heirloom.model.RequestException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Logs users in from a users file.
 *
 * <p>A password that has passed the slow hash once is checked quickly from then on, so a pool opens
 * at once. Logins of one name from one address take turns, and a wrong one keeps its turn for a
 * second. That covers the quick check too: otherwise a guesser with many connections could take any
 * slow answer for a no.
 */
final class PasswordAuthenticator implements Authenticator {
  private static final Logger LOG = LoggerFactory.getLogger(PasswordAuthenticator.class);
  private static final Duration PENALTY = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final CurrentUsers users;
  private final Duration penalty;
  private final Map<PasswordHash, PasswordHash> quickHashes = new ConcurrentHashMap<>();
  private final Cache<Object, Lock> turns =
      Caffeine.newBuilder().weakValues().executor(Runnable::run).build();

  PasswordAuthenticator(Path usersFile) throws IOException {
    this(usersFile, PENALTY);
  }

  PasswordAuthenticator(Path usersFile, Duration penalty) throws IOException {
    this.users = new CurrentUsers(usersFile);
    this.penalty = penalty;
  }

  @Override
  public Optional<Permissions> beforeLogin() {
    return Optional.empty();
  }

  @Override
  public Optional<Permissions> login(String name, String password, InetAddress peer) {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    try {
      Lock turn = awaitTurn(new Claim(peer, name.hashCode()), deadline);
      try {
        users.refresh();
        User user = users.find(name);
        PasswordHash hash = user == null ? PasswordHash.NOBODY : user.password();
        if (isRemembered(hash, password) || verify(hash, password, peer, deadline)) {
          return Optional.of(livePermissions(name, hash));
        }
        // Not the name: people type passwords there by mistake.
        LOG.warn("A login from {} failed", peer.getHostAddress());
        Thread.sleep(penalty.toMillis());
        return Optional.empty();
      } finally {
        turn.unlock();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return Optional.empty();
    }
  }

  private boolean isRemembered(PasswordHash hash, String password) {
    PasswordHash quick = quickHashes.get(hash);
    return quick != null && quick.matches(password);
  }

  /** An address gets one slow hash at a time, so that it cannot take every processor. */
  private boolean verify(PasswordHash hash, String password, InetAddress peer, long deadline)
      throws InterruptedException {
    Lock turn = awaitTurn(peer, deadline);
    try {
      boolean matches = hash.matches(password);
      if (matches) {
        quickHashes.put(hash, PasswordHash.quick(password));
      }
      return matches;
    } finally {
      turn.unlock();
    }
  }

  private Lock awaitTurn(Object queue, long deadline) throws InterruptedException {
    Lock turn = turns.get(queue, key -> new ReentrantLock(true));
    if (!turn.tryLock(deadline - System.nanoTime(), NANOSECONDS)) {
      throw RequestException.unauthorized(
          "Too many logins from this address have failed: try again later");
    }
    return turn;
  }

  /** Rights follow the file, and end when the user is removed or gets another password. */
  private Permissions livePermissions(String name, PasswordHash loggedInWith) {
    return (right, keyspace) -> {
      User user = users.find(name);
      return user != null && user.password().equals(loggedInWith) && user.allows(right, keyspace);
    };
  }

  /** The name is only hashed, because a client may send megabytes of it. */
  private record Claim(InetAddress peer, int nameHash) {}
}
