package dev.heirloom.migrate.sstable;

import java.io.IOException;

/** A file is damaged, or of a kind that cannot be read. The message gives the cause. */
public final class UnreadableFileException extends IOException {
  private static final long serialVersionUID = 1;

  public UnreadableFileException(String message) {
    super(message);
  }

  static UnreadableFileException damaged(String evidence) {
    return new UnreadableFileException("it is damaged: " + evidence);
  }
}
