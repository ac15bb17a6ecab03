package dev.heirloom.bulk;

/** What becomes of a cell that has a TTL when nothing tells when it expires. */
public enum UnknownExpiry {
  /** The job ends, and asks for one of the other choices. */
  STOP,
  /** Its whole TTL starts again. */
  RESTART,
  /** It is left out. */
  SKIP;

  /** What to tell the user on stopping. */
  public static String question(RemoteTable table, LiveCell cell) {
    return table.describe(cell.address())
        + " has a TTL, but the server does not tell when it expires, and its timestamp is not the"
        + " time of its write. Give --unknown-expiry restart to start such TTLs again, or"
        + " --unknown-expiry skip to leave such cells out";
  }
}
