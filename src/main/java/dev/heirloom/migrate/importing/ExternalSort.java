package dev.heirloom.migrate.importing;

import dev.heirloom.type.Bytes;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sorts more entries than memory holds, through runs in one temporary file, which is gone even
 * after a kill. Failures of that file are unchecked, so that nobody takes them for the source's.
 */
final class ExternalSort implements Closeable {
  /** About what the objects of an entry take beside its bytes. */
  private static final int OVERHEAD = 128;

  private static final int BUFFER_SIZE = 32 << 10;

  record Entry(Bytes key, Bytes value) {}

  private final Path directory;
  private final long bytesPerRun;
  private final List<Entry> unsorted = new ArrayList<>();
  private final List<Iterator<Entry>> runs = new ArrayList<>();
  private long unsortedBytes;
  private @Nullable FileChannel file;

  ExternalSort(Path directory, long bytesPerRun) {
    this.directory = directory;
    this.bytesPerRun = bytesPerRun;
  }

  void add(Bytes key, Bytes value) {
    unsorted.add(new Entry(key, value));
    unsortedBytes += OVERHEAD + key.length() + value.length();
    if (unsortedBytes >= bytesPerRun) {
      try {
        spill();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Passes on all entries in the order of their keys. This can be done once. */
  void drainTo(Consumer<Entry> consumer) {
    record Head(Entry entry, Iterator<Entry> rest) {}
    unsorted.sort(Comparator.comparing(Entry::key));
    runs.add(unsorted.iterator());
    Queue<Head> heads = new PriorityQueue<>(Comparator.comparing(head -> head.entry.key));
    runs.stream().filter(Iterator::hasNext).forEach(run -> heads.add(new Head(run.next(), run)));
    for (Head head = heads.poll(); head != null; head = heads.poll()) {
      consumer.accept(head.entry);
      if (head.rest.hasNext()) {
        heads.add(new Head(head.rest.next(), head.rest));
      }
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private void spill() throws IOException {
    if (file == null) {
      file =
          FileChannel.open(
              Files.createTempFile(directory, "import", ".sort"),
              StandardOpenOption.READ,
              StandardOpenOption.WRITE,
              StandardOpenOption.DELETE_ON_CLOSE);
    }
    DataInputStream in =
        new DataInputStream(new BufferedInputStream(from(file, file.position()), BUFFER_SIZE));
    DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(file), BUFFER_SIZE));
    unsorted.sort(Comparator.comparing(Entry::key));
    for (Entry entry : unsorted) {
      for (Bytes field : List.of(entry.key, entry.value)) {
        out.writeInt(field.length());
        out.write(field.toArray());
      }
    }
    out.flush();
    runs.add(
        Stream.generate(() -> new Entry(readField(in), readField(in)))
            .limit(unsorted.size())
            .iterator());
    unsorted.clear();
    unsortedBytes = 0;
  }

  private static Bytes readField(DataInputStream in) {
    try {
      byte[] field = new byte[in.readInt()];
      in.readFully(field);
      return Bytes.wrap(field);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads from a position of its own, so that all runs can share the file. */
  private static InputStream from(FileChannel file, long start) {
    return new InputStream() {
      private long position = start;

      @Override
      public int read(byte[] target, int offset, int length) throws IOException {
        int count = file.read(ByteBuffer.wrap(target, offset, length), position);
        position += Math.max(0, count);
        return count;
      }

      @Override
      public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
      }
    };
  }
}
