package dev.heirloom.rocks;

import static java.net.StandardProtocolFamily.UNIX;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heirloom.server.Threads;
import dev.heirloom.syntax.Texts;
import java.io.Closeable;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How commands reach the {@link Admin} of a running server: a Unix-domain socket in the data
 * directory, so only those who can already read the data can use it. A message is a list of words.
 * An answer is a failure, or an empty word and the result.
 */
final class AdminSocket implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AdminSocket.class);
  private static final String NAME = "admin.socket";
  private static final int LONGEST_PATH_BYTES = 100;
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofMillis(50);

  @FunctionalInterface
  private interface PathAction {
    void apply(Path path) throws IOException;
  }

  private final Path file;
  private final RocksStore store;
  private final ServerSocketChannel listener;
  private final Thread acceptor = Threads.daemon("admin", this::acceptAll);
  private final Map<SocketChannel, Thread> sessions = new ConcurrentHashMap<>();

  /** Listens in the store's directory. Failing to is no reason not to serve. */
  AdminSocket(RocksStore store) throws IOException {
    this.file = store.directory().path().resolve(NAME);
    this.store = store;
    this.listener = ServerSocketChannel.open(UNIX);
    try {
      Files.deleteIfExists(file);
      withShortPath(file, path -> listener.bind(UnixDomainSocketAddress.of(path)));
      acceptor.start();
    } catch (IOException e) {
      LOG.warn("Backups will need the server stopped: cannot make {}: {}", file, e.toString());
    }
  }

  /** The directory's server, or null if none is running there. */
  static @Nullable Admin connect(Path directory) throws IOException {
    Path file = directory.resolve(NAME);
    if (!Files.exists(file)) {
      return null;
    }
    SocketChannel server = SocketChannel.open(UNIX);
    try {
      withShortPath(file, path -> server.connect(UnixDomainSocketAddress.of(path)));
      return new Remote(server);
    } catch (ConnectException leftByAKilledServer) {
      return null;
    }
  }

  /** Waits for the requests that are being worked on, which end early if they are long. */
  @Override
  public void close() throws IOException {
    listener.close();
    Threads.awaitEnd(acceptor);
    for (Map.Entry<SocketChannel, Thread> session : sessions.entrySet()) {
      session.getKey().close();
      Threads.awaitEnd(session.getValue());
    }
    Files.deleteIfExists(file);
  }

  private void acceptAll() {
    while (listener.isOpen()) {
      try {
        SocketChannel channel = listener.accept();
        Thread thread = Threads.daemon("admin-session", () -> serve(channel));
        sessions.put(channel, thread);
        thread.start();
      } catch (IOException e) {
        // Accepting fails at once for as long as the process is out of files.
        LockSupport.parkNanos(PAUSE_AFTER_FAILURE.toNanos());
      }
    }
  }

  private void serve(SocketChannel channel) {
    try (channel;
        Admin admin = new Admin.Local(store, listener::isOpen)) {
      while (channel.isOpen()) {
        send(channel, answer(receive(channel), admin));
      }
    } catch (IOException e) {
      LOG.debug("A command has gone", e);
    } finally {
      sessions.remove(channel);
    }
  }

  private static List<String> answer(List<String> words, Admin admin) {
    try {
      Admin.Request request = Admin.Request.valueOf(words.get(0));
      return List.of("", admin.ask(request, words.subList(1, words.size())));
    } catch (IOException | RuntimeException e) {
      return List.of(Texts.describe(e));
    }
  }

  private static void send(SocketChannel channel, List<String> words) throws IOException {
    DataOutputStream output = new DataOutputStream(Channels.newOutputStream(channel));
    output.writeInt(words.size());
    for (String word : words) {
      byte[] bytes = word.getBytes(UTF_8);
      output.writeInt(bytes.length);
      output.write(bytes);
    }
  }

  private static List<String> receive(SocketChannel channel) throws IOException {
    DataInputStream input = new DataInputStream(Channels.newInputStream(channel));
    List<String> words = new ArrayList<>();
    for (int left = input.readInt(); left > 0; left--) {
      int length = input.readInt();
      byte[] bytes = input.readNBytes(Math.max(0, length));
      if (bytes.length != length) {
        throw new EOFException();
      }
      words.add(new String(bytes, UTF_8));
    }
    return words;
  }

  /** Kernels limit the length of a socket's path, so a deep directory is reached by a link. */
  private static void withShortPath(Path file, PathAction action) throws IOException {
    if (file.toString().getBytes(UTF_8).length <= LONGEST_PATH_BYTES) {
      action.apply(file);
      return;
    }
    Path scratch = Files.createTempDirectory("heirloom");
    try {
      Path directory = Objects.requireNonNull(file.toAbsolutePath().getParent());
      action.apply(Files.createSymbolicLink(scratch.resolve("data"), directory).resolve(NAME));
    } finally {
      Directories.delete(scratch);
    }
  }

  private record Remote(SocketChannel server) implements Admin {
    @Override
    public String ask(Request request, List<String> arguments) throws IOException {
      List<String> words = new ArrayList<>(arguments);
      words.add(0, request.name());
      List<String> answer;
      try {
        send(server, words);
        answer = receive(server);
      } catch (IOException e) {
        throw new IOException("the server stopped before this was finished", e);
      }
      if (!answer.get(0).isEmpty()) {
        throw new IOException(answer.get(0));
      }
      return answer.get(1);
    }

    @Override
    public void close() throws IOException {
      server.close();
    }
  }
}
