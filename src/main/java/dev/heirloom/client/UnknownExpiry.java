package dev.heirloom.client;

/** What becomes of a cell that has a TTL when nothing tells when it expires. */
public enum UnknownExpiry {
  /** The job ends, and asks for one of the other choices. */
  STOP,
  /** Its whole TTL starts again. */
  RESTART,
  /** It is left out. */
  SKIP
}
