package dev.heirloom.bulk;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.client.HeirloomException;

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

  /** Whether Thrift serves the table's cells. A gateway refuses those of a CQL table. */
  public static boolean showsCells(CqlSession session, RemoteTable table) {
    if (!table.isCql()) {
      return true;
    }
    if (table.definition().columns().stream().anyMatch(TableColumn::hasFieldCells)) {
      return false;
    }
    try {
      new ThriftReader(session, table, new PageSize(Throttle.NONE)).probe();
      return true;
    } catch (HeirloomException e) {
      if (e.kind() != HeirloomException.Kind.INVALID_REQUEST) {
        throw e;
      }
      return false;
    }
  }

  /** Reads through Thrift if {@code asCells}, and otherwise through CQL. */
  public static TableReader open(
      CqlSession session, RemoteTable table, boolean asCells, Times times, Throttle throttle) {
    return asCells
        ? new TimedReader(session, table, times, throttle)
        : new CqlReader(session, table, new PageSize(throttle), true);
  }
}
