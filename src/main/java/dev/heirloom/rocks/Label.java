package dev.heirloom.rocks;

import dev.heirloom.model.Partitioner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;

/** The file that makes a directory a data directory, and says how to read the rest. */
record Label(int format, Partitioner partitioner) {
  static final String FILE = "heirloom.properties";

  /** What this release writes. It also reads all earlier formats. */
  static final int FORMAT = 2;

  static Label read(Path file) throws IOException {
    if (!Files.exists(file)) {
      throw new DamageException(file, "is missing, as it also is from a copy that was interrupted");
    }
    Properties label = new Properties();
    try (InputStream input = Files.newInputStream(file)) {
      label.load(input);
    } catch (IllegalArgumentException badEscape) {
      throw new DamageException(file, "is damaged");
    }
    String digits = label.getProperty("format", "");
    int format = digits.matches("\\d{1,9}") ? Integer.parseInt(digits) : 0;
    if (format > FORMAT) {
      throw new IOException(
          ("%s has format %s, and this release reads up to format %s: use a later one, or, if none"
                  + " has written there, delete that damaged file and run `heirloom salvage`")
              .formatted(file, format, FORMAT));
    }
    Optional<Partitioner> partitioner =
        Partitioner.withClassName(label.getProperty("partitioner", ""));
    if (format == 0 || partitioner.isEmpty()) {
      throw new DamageException(file, "is damaged");
    }
    return new Label(format, partitioner.get());
  }

  String text() {
    return "format=" + format + "\npartitioner=" + partitioner.className() + "\n";
  }

  /** Format 1 keeps its newest writes in RocksDB's log. */
  boolean usesRocksLog() {
    return format == 1;
  }
}
