package dev.heirloom.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.SYNC;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.heirloom.model.Permissions.Right;
import dev.heirloom.syntax.ByteOrderMark;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The users file. A line holds a name, a password hash, and rights as {@code Shop=read,write}. */
public final class UsersFile {
  private static final String HEADING = "# Heirloom's users. Change them with `heirloom users`.";

  private UsersFile() {}

  /** The users by name. A file that anyone but its owner may use is refused. */
  public static SortedMap<String, User> read(Path file) throws IOException {
    PrivateFiles.require(file);
    List<String> lines = new String(Files.readAllBytes(file), UTF_8).lines().toList();
    SortedMap<String, User> users = new TreeMap<>();
    for (int i = 0; i < lines.size(); i++) {
      String line = lines.get(i).replace(ByteOrderMark.CHARACTER, ' ').strip();
      try {
        if (!line.isEmpty() && !line.startsWith("#")) {
          add(parse(line), users);
        }
      } catch (IllegalArgumentException e) {
        throw new IOException(file + ", line " + (i + 1) + ": " + e.getMessage(), e);
      }
    }
    return users;
  }

  /** Changes the users in one atomic step, and makes the file if there is none. */
  public static void update(Path file, Consumer<Map<String, User>> change) throws IOException {
    boolean exists = Files.exists(file);
    Path target = exists ? file.toRealPath() : file;
    Path draft = createDraft(target);
    try {
      Map<String, User> users = exists ? read(target) : new TreeMap<>();
      change.accept(users);
      List<String> lines = new ArrayList<>(List.of(HEADING));
      users.values().forEach(user -> lines.add(format(user)));
      Files.write(draft, lines, WRITE, SYNC);
      if (exists) {
        // When root makes the change, the server's account must still be able to read it.
        Files.setOwner(draft, Files.getOwner(target));
      }
      Files.move(draft, target, ATOMIC_MOVE);
    } catch (IOException | RuntimeException e) {
      Files.deleteIfExists(draft);
      throw e;
    }
  }

  /** The draft is also the lock: only one command at a time can create it. */
  private static Path createDraft(Path file) throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + ".new");
    try {
      return PrivateFiles.create(draft);
    } catch (NoSuchFileException e) {
      throw new IOException("the directory of " + file + " does not exist", e);
    } catch (FileAlreadyExistsException e) {
      throw new IOException(
          "another command is changing " + file + "; if none is running, delete " + draft, e);
    }
  }

  private static void add(User user, Map<String, User> users) {
    if (users.put(user.name(), user) != null) {
      throw new IllegalArgumentException(user.name() + " is listed twice");
    }
  }

  private static User parse(String line) {
    String[] fields = line.split("\\s+", -1);
    if (fields.length < 2) {
      throw new IllegalArgumentException("expected a name, a password hash and rights");
    }
    User user = new User(fields[0], PasswordHash.parse(fields[1]), Map.of());
    for (String field : Arrays.asList(fields).subList(2, fields.length)) {
      String[] grant = field.split("=", 2);
      user = user.grant(grant[0], parseRights(grant.length == 2 ? grant[1] : ""));
    }
    return user;
  }

  private static List<Right> parseRights(String text) {
    try {
      return Arrays.stream(text.toUpperCase(Locale.ROOT).split(",", -1))
          .map(Right::valueOf)
          .toList();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("rights are written as Keyspace=read,write,schema", e);
    }
  }

  private static String format(User user) {
    return (user.name() + " " + user.password().format() + " " + user.describeRights()).strip();
  }
}
