package dev.heirloom.migrate.sstable;

import static dev.heirloom.migrate.sstable.UnreadableFileException.damaged;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CheckedOutputStream;
import java.util.zip.Checksum;

/** A Data.db with the files that lie beside it, whose names differ from its own in their ends. */
public final class Sstable {
  public static final String DATA = "Data.db";
  public static final String STATISTICS = "Statistics.db";
  private static final String COMPRESSION_INFO = "CompressionInfo.db";
  private static final List<String> DIGESTS =
      List.of("Digest.sha1", "Digest.adler32", "Digest.crc32");
  private static final Pattern NAME =
      Pattern.compile("(?:.*-)?([a-z]+)-(\\d{1,9})-(?:big-)?" + DATA);
  private static final int SAMPLE_SIZE = 64 << 10;

  private final Path data;
  private final Format format;
  private final int generation;
  private final long size;
  private final Statistics statistics;

  private Sstable(Path data, Format format, int generation) throws IOException {
    this.data = data;
    this.format = format;
    this.generation = generation;
    this.size = Files.size(data);
    if (!Files.exists(sibling(STATISTICS))) {
      throw new UnreadableFileException("its " + STATISTICS + " is missing");
    }
    this.statistics = Statistics.read(sibling(STATISTICS), format);
  }

  /** Reads the statistics of a Data.db, and keeps no file open. */
  public static Sstable open(Path data) throws IOException {
    Matcher name = NAME.matcher(data.getFileName().toString());
    Optional<Format> format = name.matches() ? Format.named(name.group(1)) : Optional.empty();
    if (format.isEmpty()) {
      throw new UnreadableFileException(
          "its format%s is not one of those that Cassandra 1.0 to 3.11 write (h to me)"
              .formatted(name.matches() ? ", " + name.group(1) + "," : ""));
    }
    return new Sstable(data, format.get(), Integer.parseInt(name.group(2)));
  }

  public Path path() {
    return data;
  }

  public Format format() {
    return format;
  }

  public int generation() {
    return generation;
  }

  /** The bytes of the Data.db. */
  public long size() {
    return size;
  }

  public Statistics statistics() {
    return statistics;
  }

  /** Whether {@link #read} has a checksum to verify. */
  public boolean hasChecksum() {
    return Files.exists(sibling(COMPRESSION_INFO)) || digestFile().isPresent();
  }

  /**
   * Tells this file from others wherever it is copied to. Names alone are used again, by other
   * nodes and after a truncation, but the statistics hold a position in the node's commit log.
   */
  public String fingerprint() throws IOException {
    MessageDigest digest = sha1();
    digest.update(Bytes.ofUtf8(data.getFileName() + "/" + size).toBuffer());
    for (Path part :
        List.of(sibling(STATISTICS), sibling(COMPRESSION_INFO), digestFile().orElse(data))) {
      if (Files.exists(part)) {
        try (InputStream in = Files.newInputStream(part)) {
          digest.update(in.readNBytes(SAMPLE_SIZE));
        }
      }
    }
    return HexFormat.of().formatHex(digest.digest(), 0, 10);
  }

  /**
   * Passes on all that the file holds, and nothing that fails a checksum.
   *
   * @param progress hears each time that some more of {@link #size} has been read
   */
  public void read(CellShape shape, Atom.Sink sink, LongConsumer progress) throws IOException {
    try (Input in = openData(progress)) {
      RowHeader header = statistics.header();
      RowParser rows = header == null ? null : new RowParser(in, header, shape, sink);
      CellParser cells = new CellParser(in, format, shape, sink);
      while (in.remaining() > 0) {
        Bytes key = in.shortBytes();
        if (key.isEmpty()) {
          throw damaged("a row has no key before byte " + in.position());
        }
        sink.startRow(key);
        if (rows == null) {
          cells.parseRow();
        } else {
          rows.parsePartition();
        }
      }
      in.expectEnd();
    } catch (InvalidValueException e) {
      throw new UnreadableFileException("a name does not suit the table: " + e.getMessage());
    }
  }

  /** The keys of the first rows, for a format before JA, in which each row gives its size. */
  public List<Bytes> firstKeys(int most) throws IOException {
    List<Bytes> keys = new ArrayList<>();
    try (Input in = openData(bytesRead -> {})) {
      while (in.remaining() > 0 && keys.size() < most) {
        keys.add(in.shortBytes());
        in.skip(in.int64());
      }
    }
    return keys;
  }

  @Override
  public String toString() {
    return data.toString();
  }

  private Input openData(LongConsumer progress) throws IOException {
    if (Files.exists(sibling(COMPRESSION_INFO))) {
      return CompressedChunks.open(format, sibling(COMPRESSION_INFO), data, progress);
    }
    Optional<Path> digestFile = digestFile();
    if (digestFile.isPresent() && !recordedDigest(digestFile.get()).equals(digest())) {
      throw damaged("it does not match its " + digestFile.get().getFileName());
    }
    return Input.of(data, progress);
  }

  private Optional<Path> digestFile() {
    return DIGESTS.stream().map(this::sibling).filter(Files::exists).findFirst();
  }

  /** A SHA-1 is followed by the file's name. */
  private static String recordedDigest(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(SAMPLE_SIZE), ISO_8859_1).split("\\s", 2)[0];
    }
  }

  /** The format decides, and not the digest's file name: 2.1 calls an Adler-32 "sha1". */
  private String digest() throws IOException {
    if (format.isAtLeast(Format.KA)) {
      Checksum checksum = format.newChecksum();
      Files.copy(data, new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
      return Long.toString(checksum.getValue());
    }
    MessageDigest digest = sha1();
    Files.copy(data, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    return HexFormat.of().formatHex(digest.digest());
  }

  private Path sibling(String component) {
    String name = data.getFileName().toString();
    return data.resolveSibling(name.substring(0, name.length() - DATA.length()) + component);
  }

  private static MessageDigest sha1() {
    try {
      return MessageDigest.getInstance("SHA-1");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
