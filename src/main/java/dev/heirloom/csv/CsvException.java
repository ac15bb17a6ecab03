package dev.heirloom.csv;

import dev.heirloom.bulk.Messages;
import java.io.IOException;

/** A file that cannot be loaded as asked. The message names the line, the field and the cause. */
public final class CsvException extends IOException {
  private static final long serialVersionUID = 1;

  CsvException(String message) {
    super(Messages.printable(message));
  }

  CsvException(String message, Throwable cause) {
    super(Messages.printable(message), cause);
  }
}
