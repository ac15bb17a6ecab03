package dev.heirloom.csv;

/** A record that makes no cells, though those around it may. */
final class BadRecord extends Exception {
  private static final long serialVersionUID = 1;

  BadRecord(String message) {
    super(message, null, false, false);
  }
}
