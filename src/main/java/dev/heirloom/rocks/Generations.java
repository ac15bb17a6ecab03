package dev.heirloom.rocks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import dev.heirloom.rocks.DataDirectory.Snapshot;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A directory of backups that share their unchanged files. {@code files/} holds each file under its
 * SHA-256, and {@code generations/N} lists the files of one backup. A list is written last and
 * deleted first, so every generation that has one is complete.
 */
public final class Generations {
  private static final Logger LOG = LoggerFactory.getLogger(Generations.class);
  private static final Gson JSON = new GsonBuilder().setPrettyPrinting().create();
  private static final String LINE = "%-10s %-20s %14s";

  private final Path path;
  private final Path lists;
  private final Path files;

  /** One backup. */
  public record Generation(int number, String taken, long bytes) {}

  /** What adding a generation did. */
  public record Added(Generation generation, long copiedBytes, int pruned) {}

  /** A list as it is stored, in JSON, after a line that holds the SHA-256 of that JSON. */
  private record Listing(String store, String taken, long bytes, Map<String, String> hashes) {}

  public Generations(Path path) {
    this.path = path;
    this.lists = path.resolve("generations");
    this.files = path.resolve("files");
  }

  public boolean exists() {
    return Files.isDirectory(lists);
  }

  /** The numbers of the generations, the oldest first. */
  public List<Integer> numbers() throws IOException {
    if (!exists()) {
      throw new IOException(path + " holds no generations of backups");
    }
    return Directories.contents(lists).stream()
        .map(Directories::nameOf)
        .filter(name -> name.matches("[1-9]\\d{0,8}"))
        .map(Integer::valueOf)
        .sorted()
        .toList();
  }

  public int newest() throws IOException {
    return numbers().stream().reduce(0, Math::max);
  }

  /** A line for each generation, for people to read. */
  public List<String> describe() throws IOException {
    Map<Integer, Listing> sound = soundListings();
    List<String> lines = new ArrayList<>(List.of(LINE.formatted("GENERATION", "TAKEN", "BYTES")));
    for (int number : numbers()) {
      Listing listing = sound.get(number);
      lines.add(
          listing == null
              ? LINE.formatted(number, "damaged", "")
              : LINE.formatted(number, listing.taken, listing.bytes));
    }
    return lines;
  }

  /** Adds a generation, and then deletes all but the newest {@code keep}. */
  Added add(Snapshot snapshot, int keep) throws IOException {
    if (!exists()) {
      Directories.createEmpty(path, "is not empty, and holds no generations of backups");
      Files.createDirectory(lists);
    }
    Files.createDirectories(files);
    try (FileChannel lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE)) {
      if (lock.tryLock() == null) {
        throw new IOException("another backup is being written to " + path);
      }
      refuseAnotherStore(snapshot.identity());
      return write(snapshot, keep);
    }
  }

  /** Makes {@code target}, which must be missing or empty, a data directory. */
  public Generation restore(int number, Path target) throws IOException {
    Listing listing = read(number);
    Map<String, HashedFile> contents = new TreeMap<>();
    listing.hashes.forEach((name, hash) -> contents.put(name, stored(hash)));
    new DataDirectory(target).fill(contents);
    return new Generation(number, listing.taken, listing.bytes);
  }

  /** Reads every file once, and says what is wrong with each generation that is not whole. */
  public List<String> check() throws IOException {
    List<String> problems = new ArrayList<>();
    Set<String> sound = new HashSet<>();
    for (int number : numbers()) {
      try {
        for (String hash : read(number).hashes.values()) {
          if (!sound.contains(hash)) {
            stored(hash).verify();
            sound.add(hash);
          }
        }
      } catch (DamageException e) {
        problems.add("Generation " + number + ": " + e.getMessage());
      }
    }
    return problems;
  }

  private Added write(Snapshot snapshot, int keep) throws IOException {
    String taken = snapshot.taken().truncatedTo(ChronoUnit.SECONDS).toString();
    Map<String, String> hashes = new TreeMap<>();
    long bytes = 0;
    long copiedBytes = 0;
    for (Map.Entry<String, HashedFile> entry : snapshot.files().entrySet()) {
      HashedFile file = entry.getValue();
      HashedFile copy = stored(file.hash());
      // A copy that has rotted is replaced, which mends the older generations too.
      if (!copy.isSound()) {
        file.copyTo(copy.path());
        copiedBytes += Files.size(copy.path());
      }
      hashes.put(entry.getKey(), file.hash());
      bytes += Files.size(copy.path());
    }
    Directories.sync(path);
    int number = newest() + 1;
    String json = JSON.toJson(new Listing(snapshot.identity(), taken, bytes, hashes));
    Directories.replace(listOf(number), HashedFile.hashOf(json) + "\n" + json);
    return new Added(new Generation(number, taken, bytes), copiedBytes, prune(keep));
  }

  /** Or a server that lost its directory, and began anew, would push out every good backup. */
  private void refuseAnotherStore(String identity) throws IOException {
    for (Listing listing : soundListings().values()) {
      if (!listing.store.equals(identity)) {
        throw new IOException(
            path + " holds the backups of another store: name a new directory for this one");
      }
    }
  }

  private int prune(int keep) throws IOException {
    List<Integer> numbers = numbers();
    List<Integer> old = numbers.subList(0, Math.max(0, numbers.size() - keep));
    for (int number : old) {
      Files.delete(listOf(number));
    }
    Directories.sync(lists);
    Map<Integer, Listing> left = soundListings();
    // While a list cannot be read, nobody knows which files it needs.
    if (left.size() == numbers.size() - old.size()) {
      Set<Path> unused = new HashSet<>(Directories.contents(files));
      for (Listing listing : left.values()) {
        listing.hashes.values().forEach(hash -> unused.remove(stored(hash).path()));
      }
      for (Path file : unused) {
        Files.delete(file);
      }
    }
    return old.size();
  }

  private Map<Integer, Listing> soundListings() throws IOException {
    Map<Integer, Listing> listings = new HashMap<>();
    for (int number : numbers()) {
      try {
        listings.put(number, read(number));
      } catch (DamageException e) {
        LOG.warn("Generation {} cannot be restored: {}", number, e.getMessage());
      }
    }
    return listings;
  }

  private Listing read(int number) throws IOException {
    if (!Files.exists(listOf(number))) {
      throw new IOException(path + " has no generation " + number + ", but has " + numbers());
    }
    String[] hashAndJson = Files.readString(listOf(number), ISO_8859_1).split("\n", 2);
    if (hashAndJson.length < 2 || !hashAndJson[0].equals(HashedFile.hashOf(hashAndJson[1]))) {
      throw new DamageException(listOf(number), "is damaged");
    }
    return JSON.fromJson(hashAndJson[1], Listing.class);
  }

  private Path listOf(int number) {
    return lists.resolve(String.valueOf(number));
  }

  private HashedFile stored(String hash) {
    return new HashedFile(files.resolve(hash), hash);
  }
}
