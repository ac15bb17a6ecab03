package dev.heirloom.csv;

import dev.heirloom.bulk.Address;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the cells that a later one overwrites. When all have one timestamp, the server would keep
 * the greatest value instead of the last. Addresses are spread over files by their hash, so that
 * only a small share of them is in memory at a time.
 */
final class Repeats implements Closeable {
  private static final int SHARES = 127;

  private final FamilyDefinition family;
  private final Path directory;
  private final List<DataOutputStream> shares = new ArrayList<>();
  private final int[] sizes = new int[SHARES];
  private int cells;

  Repeats(FamilyDefinition family) throws IOException {
    this.family = family;
    directory = Files.createTempDirectory("heirloom-load");
    directory.toFile().deleteOnExit();
    for (int i = 0; i < SHARES; i++) {
      file(i).toFile().deleteOnExit();
      shares.add(new DataOutputStream(new BufferedOutputStream(Files.newOutputStream(file(i)))));
    }
  }

  void add(Address address) throws IOException {
    ByteSink identity = new ByteSink();
    ScalarType.BYTES.appendKey(address.key(), identity);
    if (address.superColumn() != null) {
      family.comparator().appendKey(address.superColumn(), identity);
    }
    family.columnNameType().appendKey(address.name(), identity);
    int share = Math.floorMod(identity.view().hashCode(), SHARES);
    DataOutputStream out = shares.get(share);
    out.writeInt(identity.size());
    out.write(identity.view().toArray());
    out.writeInt(cells);
    cells = Math.incrementExact(cells);
    sizes[share]++;
  }

  /** The overwritten cells, numbered from 0 in the order of {@link #add}. */
  BitSet overwritten() throws IOException {
    BitSet overwritten = new BitSet();
    for (int share = 0; share < SHARES; share++) {
      shares.get(share).close();
      Map<Bytes, Integer> latest = new HashMap<>();
      try (var in =
          new DataInputStream(new BufferedInputStream(Files.newInputStream(file(share))))) {
        for (int i = 0; i < sizes[share]; i++) {
          Integer earlier = latest.put(Bytes.wrap(in.readNBytes(in.readInt())), in.readInt());
          if (earlier != null) {
            overwritten.set(earlier);
          }
        }
      }
    }
    return overwritten;
  }

  @Override
  public void close() throws IOException {
    for (int share = 0; share < SHARES; share++) {
      shares.get(share).close();
      Files.delete(file(share));
    }
    Files.delete(directory);
  }

  private Path file(int share) {
    return directory.resolve(Integer.toString(share));
  }
}
