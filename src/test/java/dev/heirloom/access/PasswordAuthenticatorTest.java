package dev.heirloom.access;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.heirloom.model.Permissions;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PasswordAuthenticatorTest {
  private static final InetAddress HERE = InetAddress.getLoopbackAddress();

  private Path file;
  private Authenticator authenticator;

  @BeforeEach
  void addUsers(@TempDir Path directory) throws IOException {
    file = directory.resolve("users");
    put(new User("alice", PasswordHash.quick("sésame"), Map.of("Shop", Set.of(READ, WRITE))));
    put(new User("bob", PasswordHash.quick("builder"), Map.of("*", Set.of(SCHEMA))));
    authenticator = new PasswordAuthenticator(file, Duration.ZERO);
  }

  @Test
  void onlyTheRightPasswordOfAKnownUserGetsIn() {
    assertThat(authenticator.beforeLogin()).isEmpty();
    assertThat(authenticator.login("alice", "sésame", HERE)).isPresent();
    assertThat(authenticator.login("alice", "builder", HERE)).isEmpty();
    assertThat(authenticator.login("alice", "", HERE)).isEmpty();
    assertThat(authenticator.login("nobody", "", HERE)).isEmpty();
  }

  @Test
  void rightsAreByKeyspaceAndNoneImpliesAnother() {
    Permissions alice = authenticator.login("alice", "sésame", HERE).orElseThrow();
    Permissions bob = authenticator.login("bob", "builder", HERE).orElseThrow();

    assertThat(alice.allows(WRITE, "Shop")).isTrue();
    assertThat(alice.allows(SCHEMA, "Shop")).isFalse();
    assertThat(alice.maySee("shop")).isFalse();
    assertThat(bob.allows(SCHEMA, "Anything")).isTrue();
    assertThat(bob.allows(READ, "Anything")).isFalse();
  }

  @Test
  void openConnectionsFollowTheFile() throws IOException {
    Permissions alice = authenticator.login("alice", "sésame", HERE).orElseThrow();
    Permissions bob = authenticator.login("bob", "builder", HERE).orElseThrow();

    UsersFile.update(
        file,
        users -> {
          users.put("alice", users.get("alice").revoke("Shop", List.of(WRITE)));
          users.remove("bob");
        });

    await().until(() -> !alice.allows(WRITE, "Shop"));
    assertThat(alice.allows(READ, "Shop")).isTrue();
    assertThat(bob.maySee("Shop")).isFalse();
  }

  @Test
  void aChangedPasswordEndsTheOldOneEvenThoughItWasRemembered() throws IOException {
    Permissions before = authenticator.login("alice", "sésame", HERE).orElseThrow();

    put(UsersFile.read(file).get("alice").withPassword(PasswordHash.quick("new")));

    assertThat(authenticator.login("alice", "sésame", HERE)).isEmpty();
    assertThat(authenticator.login("alice", "new", HERE)).isPresent();
    assertThat(before.maySee("Shop")).isFalse();
  }

  @Test
  void aBrokenFileLeavesTheUsersAsTheyWere() throws IOException {
    Files.writeString(file, "alice\n");

    assertThat(authenticator.login("alice", "sésame", HERE)).isPresent();
  }

  @Test
  void aWrongGuessHoldsUpThatNameAtThatAddressAndNobodyElse() throws Exception {
    Authenticator strict = new PasswordAuthenticator(file, Duration.ofHours(1));
    assertThat(strict.login("alice", "sésame", HERE)).isPresent();
    Thread guesser = new Thread(() -> strict.login("alice", "guess", HERE));
    guesser.start();
    await().until(() -> guesser.getState() == Thread.State.TIMED_WAITING);

    CompletableFuture<Optional<Permissions>> luckyGuess =
        CompletableFuture.supplyAsync(() -> strict.login("alice", "sésame", HERE));

    assertThat(strict.login("bob", "builder", HERE)).isPresent();
    assertThat(strict.login("alice", "sésame", InetAddress.getByName("192.0.2.1"))).isPresent();
    assertThatThrownBy(() -> luckyGuess.get(200, MILLISECONDS))
        .isInstanceOf(TimeoutException.class);
    guesser.interrupt();
    assertThat(luckyGuess.get()).isPresent();
  }

  @Test
  void anAddressOtherThanLoopbackNeedsUsersOrAnExplicitChoice() throws IOException {
    InetAddress everywhere = InetAddress.getByName("0.0.0.0");

    assertThatThrownBy(() -> Authenticator.forServer(everywhere, null, false))
        .hasMessageContainingAll("--users", "--allow-anonymous");
    assertThat(Authenticator.forServer(everywhere, file, true).beforeLogin()).isEmpty();
    assertThat(Authenticator.forServer(everywhere, null, true).beforeLogin()).isPresent();
    assertThat(Authenticator.forServer(HERE, null, false).beforeLogin()).isPresent();
  }

  private void put(User user) throws IOException {
    UsersFile.update(file, users -> users.put(user.name(), user));
  }
}
