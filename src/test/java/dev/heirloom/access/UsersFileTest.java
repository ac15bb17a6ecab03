package dev.heirloom.access;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UsersFileTest {
  private static final User ALICE =
      new User("alice", PasswordHash.quick("secret"), Map.of("Shop", Set.of(READ, WRITE)));

  private Path file;

  @BeforeEach
  void addAlice(@TempDir Path directory) throws IOException {
    file = directory.resolve("users");
    UsersFile.update(file, users -> users.put("alice", ALICE));
  }

  @Test
  void theFileIsPrivateAndHoldsNoPassword() throws IOException {
    assertThat(UsersFile.read(file)).isEqualTo(Map.of("alice", ALICE));
    assertThat(file).content().doesNotContain("secret");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
  }

  @Test
  void aFileThatOthersCanReadIsRefused() throws IOException {
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));

    assertThatThrownBy(() -> UsersFile.read(file)).hasMessageContaining("chmod 600 " + file);
  }

  @Test
  void anEditorsHabitsChangeNothing() throws IOException {
    String edited =
        Files.readString(file)
            .replace("\n", " \r\n\r\n")
            .replace(" Shop=read,write", "\tShop=READ,Write");
    Files.writeString(file, "\ufeff" + edited);

    assertThat(UsersFile.read(file)).isEqualTo(Map.of("alice", ALICE));
  }

  @ParameterizedTest
  @CsvSource({
    "bob, 'expected a name, a password hash and rights'",
    "bob hunter2, the second field is not a password hash",
    "bob HASH Shop=all, rights are written as",
    "bob HASH Shop, rights are written as",
    "bob HASH my.shop=read, a keyspace's name is",
    "alice HASH, alice is listed twice"
  })
  void aBadLineIsNamed(String line, String problem) throws IOException {
    Files.writeString(
        file, Files.readString(file) + line.replace("HASH", ALICE.password().format()));

    assertThatThrownBy(() -> UsersFile.read(file))
        .hasMessageStartingWith(file + ", line 3: " + problem)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void twoChangesAtOnceCannotLoseOne() throws IOException {
    UsersFile.update(
        file,
        users ->
            assertThatThrownBy(() -> UsersFile.update(file, Map::clear))
                .hasMessageContaining("another command is changing"));

    assertThat(UsersFile.read(file)).containsKey("alice");
  }

  @Test
  void aRevocationThatWouldLeaveTheRightInPlaceIsRefused() {
    User reader = ALICE.grant("*", List.of(READ));

    assertThatThrownBy(() -> reader.revoke("Shop", List.of(READ)))
        .hasMessageContaining("on every keyspace");
    assertThatThrownBy(() -> ALICE.revoke("shop", List.of(READ)))
        .hasMessage("alice has no such right on shop");
  }
}
