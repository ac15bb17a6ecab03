package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;

/** Chooses how a table is read. */
public final class Readers {
  /** How much to find out about the expiry of cells whose server reports only their TTL. */
  public enum Times {
    AS_REPORTED,
    /** Ask CQL. This suits a copy, whose cells are younger than their timestamps. */
    ASKED,
    /** Ask CQL, and judge the other cells by their timestamps. */
    ESTIMATED
  }

  private Readers() {}

  /** Whether Thrift serves the table's cells. */
  public static boolean showsCells(CqlSession session, RemoteTable table) {
    return !table.isCql()
        || new ThriftReader(session, table, new PageSize(Throttle.NONE)).canScan();
  }

  /** Reads through Thrift if {@code asCells}, and otherwise through CQL. */
  public static TableReader open(
      CqlSession session, RemoteTable table, boolean asCells, Times times, Throttle throttle) {
    return asCells
        ? new TimedReader(session, table, times, throttle)
        : new CqlReader(session, table, new PageSize(throttle), true);
  }
}
