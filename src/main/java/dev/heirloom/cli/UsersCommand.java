package dev.heirloom.cli;

import dev.heirloom.access.PasswordHash;
import dev.heirloom.access.User;
import dev.heirloom.access.UsersFile;
import dev.heirloom.model.Permissions.Right;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code heirloom users}. */
@Command(
    name = "users",
    description = "Manage who may log in. A running server follows changes within a second.",
    footer = {
      "%nExample:",
      "  heirloom users add users.txt alice",
      "  heirloom users grant users.txt alice Shop read,write",
      "  heirloom serve --users users.txt"
    })
@SuppressWarnings("NullAway.Init")
final class UsersCommand {
  private static final String EXAMPLE = "%nExample:%n  heirloom users ";

  @Spec CommandSpec spec;

  @Command(
      description = "Add a user, with no rights. Asks for a password, or reads it from a pipe.",
      footer = EXAMPLE + "add users.txt alice")
  void add(@Mixin Target target) throws IOException {
    PasswordHash password = readPassword();
    target.update(
        users -> {
          if (users.containsKey(target.name)) {
            throw new CommandFailure(target.name + " exists: see `heirloom users password`");
          }
          users.put(target.name, new User(target.name, password, Map.of()));
        });
  }

  @Command(
      description = "Change a user's password. Their open connections lose their rights.",
      footer = EXAMPLE + "password users.txt alice")
  void password(@Mixin Target target) throws IOException {
    PasswordHash password = readPassword();
    target.change(user -> user.withPassword(password));
  }

  @Command(description = "Remove a user.", footer = EXAMPLE + "remove users.txt alice")
  void remove(@Mixin Target target) throws IOException {
    target.update(users -> users.remove(target.in(users).name()));
  }

  @Command(
      description = "Give a user rights on a keyspace.",
      footer = EXAMPLE + "grant users.txt alice Shop read,write")
  void grant(@Mixin Grant grant) throws IOException {
    grant.change(user -> user.grant(grant.keyspace, grant.rights));
  }

  @Command(
      description = "Take rights on a keyspace from a user.",
      footer = EXAMPLE + "revoke users.txt alice Shop write")
  void revoke(@Mixin Grant grant) throws IOException {
    grant.change(user -> user.revoke(grant.keyspace, grant.rights));
  }

  @Command(description = "List the users and their rights.", footer = EXAMPLE + "list users.txt")
  void list(@Parameters(paramLabel = "FILE", description = "The users file.") Path file)
      throws IOException {
    for (User user : UsersFile.read(file).values()) {
      spec.commandLine().getOut().println((user.name() + " " + user.describeRights()).strip());
    }
  }

  private static PasswordHash readPassword() throws IOException {
    String password = askForPassword();
    if (password.isEmpty()) {
      throw new CommandFailure("the password is empty: type one, or pipe it in");
    }
    return PasswordHash.of(password);
  }

  /** Never from an argument, which other accounts could see in the list of processes. */
  private static String askForPassword() throws IOException {
    Console console = Terminals.console().orElse(null);
    if (console == null) {
      BufferedReader input =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
      return Objects.toString(input.readLine(), "");
    }
    char[] password = console.readPassword("Password: ");
    if (password == null || !Arrays.equals(password, console.readPassword("Again: "))) {
      throw new CommandFailure("the two passwords differ");
    }
    return new String(password);
  }

  static class Target {
    @Parameters(index = "0", paramLabel = "FILE", description = "The users file.")
    Path file;

    @Parameters(index = "1", paramLabel = "USER", description = "The user's name.")
    String name;

    User in(Map<String, User> users) {
      User user = users.get(name);
      if (user == null) {
        throw new CommandFailure(file + " has no user " + name + ": see `heirloom users add`");
      }
      return user;
    }

    void change(UnaryOperator<User> change) throws IOException {
      update(users -> users.put(name, change.apply(in(users))));
    }

    void update(Consumer<Map<String, User>> change) throws IOException {
      try {
        UsersFile.update(file, change);
      } catch (IllegalArgumentException e) {
        throw new CommandFailure(String.valueOf(e.getMessage()));
      }
    }
  }

  static final class Grant extends Target {
    @Parameters(index = "2", paramLabel = "KEYSPACE", description = "A keyspace, or '*' for all.")
    String keyspace;

    @Parameters(
        index = "3",
        arity = "1",
        split = ",",
        paramLabel = "RIGHT",
        description = "read, write or schema. None implies another.")
    List<Right> rights;
  }
}
