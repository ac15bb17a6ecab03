package dev.heirloom.rocks;

import java.io.IOException;
import java.nio.file.Path;

/** A file of a data directory or a backup does not hold what was written to it. */
final class DamageException extends IOException {
  private static final long serialVersionUID = 1;

  /** The message is the file followed by {@code how}, such as "is missing". */
  DamageException(Path file, String how) {
    super(file + " " + how);
  }
}
