package dev.heirloom.model;

import dev.heirloom.type.Bytes;
import java.util.Map;

/**
 * A secondary index on a declared column.
 *
 * @param options stored and echoed, but not used
 */
public record Index(String name, Bytes column, Target target, Map<String, String> options) {
  /** What is looked up. Stored by name. */
  public enum Target {
    /** A column's value: the value of its cell, or of each cell of a list or a map. */
    VALUES,
    /** The last component of a collection's cells: a set's members, or a map's keys. */
    KEYS
  }
}
