package dev.heirloom.rocks;

import static java.net.StandardProtocolFamily.UNIX;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.server.Threads;
import dev.heirloom.syntax.Texts;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How {@code heirloom backup} asks a running server for a copy: a Unix-domain socket in the data
 * directory, so only those who can already read the data can reach it. The request is the copy's
 * path, and the answer is an error message or nothing.
 */
public final class BackupSocket implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(BackupSocket.class);
  private static final String NAME = "backup.socket";
  private static final int LONGEST_PATH_BYTES = 100;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(50);

  /** Does something with a path. */
  interface PathAction {
    void apply(Path path) throws IOException;
  }

  private final Path file;
  private final ServerSocketChannel listener;
  private final PathAction backup;
  private final Thread thread = Threads.daemon("backup", this::serveAll);
  private volatile @Nullable SocketChannel asker;

  private BackupSocket(Path file, PathAction backup) throws IOException {
    this.file = file;
    this.backup = backup;
    this.listener = ServerSocketChannel.open(UNIX);
  }

  /** Listens in a directory that the caller has locked. Failing to is no reason not to serve. */
  static BackupSocket open(Path directory, PathAction backup) throws IOException {
    BackupSocket socket = new BackupSocket(directory.resolve(NAME), backup);
    try {
      Files.deleteIfExists(socket.file);
      withShortPath(socket.file, path -> socket.listener.bind(UnixDomainSocketAddress.of(path)));
      socket.thread.start();
    } catch (IOException e) {
      LOG.warn(
          "Backups will need the server stopped: cannot make {}: {}", socket.file, e.toString());
    }
    return socket;
  }

  /** Has the directory's server make a copy. False means that no server is running there. */
  public static boolean ask(Path directory, Path copy) throws IOException {
    Path file = directory.resolve(NAME);
    if (!Files.exists(file)) {
      return false;
    }
    try (SocketChannel server = SocketChannel.open(UNIX)) {
      withShortPath(file, path -> server.connect(UnixDomainSocketAddress.of(path)));
      send(server, copy.toAbsolutePath().toString());
      String failure = receive(server);
      if (!failure.isEmpty()) {
        throw new IOException(failure);
      }
      return true;
    } catch (ConnectException leftByAKilledServer) {
      return false;
    } catch (EOFException e) {
      throw new IOException("the server stopped before it had finished the copy", e);
    }
  }

  private void serveAll() {
    while (listener.isOpen()) {
      try (SocketChannel channel = listener.accept()) {
        asker = channel;
        if (listener.isOpen()) {
          send(channel, backUpTo(receive(channel)));
        }
      } catch (IOException e) {
        LOG.debug("A request for a backup broke off", e);
        // Accepting fails at once for as long as the process is out of files.
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
      }
    }
  }

  private String backUpTo(String copy) {
    try {
      backup.apply(Path.of(copy));
      LOG.info("Wrote a backup to {}", copy);
      return "";
    } catch (IOException | RuntimeException e) {
      return "the server could not write the copy: " + Texts.describe(e);
    }
  }

  private static void send(SocketChannel channel, String text) throws IOException {
    new DataOutputStream(Channels.newOutputStream(channel)).writeUTF(text);
  }

  private static String receive(SocketChannel channel) throws IOException {
    return new DataInputStream(Channels.newInputStream(channel)).readUTF();
  }

  /** Kernels limit the length of a socket's path, so a deep directory is reached by a link. */
  private static void withShortPath(Path file, PathAction action) throws IOException {
    if (file.toString().getBytes(UTF_8).length <= LONGEST_PATH_BYTES) {
      action.apply(file);
      return;
    }
    Path scratch = Files.createTempDirectory("heirloom");
    Path link = scratch.resolve("data");
    try {
      Files.createSymbolicLink(link, Objects.requireNonNull(file.toAbsolutePath().getParent()));
      action.apply(link.resolve(NAME));
    } finally {
      Files.deleteIfExists(link);
      Files.delete(scratch);
    }
  }

  /** Waits for a backup that is being written. */
  @Override
  public void close() throws IOException {
    listener.close();
    SocketChannel last = asker;
    if (last != null) {
      last.close();
    }
    Threads.awaitEnd(thread);
    Files.deleteIfExists(file);
  }
}
