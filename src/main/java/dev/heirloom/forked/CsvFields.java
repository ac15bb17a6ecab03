package dev.heirloom.forked;

import java.util.ArrayList;
import java.util.List;

/**
 * Which fields of a CSV record become which parts of a cell. A field is a name in the header, or a
 * position from 1. Several fields make a composite. With nothing set, it reads what {@code heirloom
 * export} wrote.
 */
public final class CsvFields {
  final List<List<String>> settings = new ArrayList<>();

  /** Puts every cell in one row, whose key is this text. */
  public CsvFields rowKey(String text) {
    return set("rowKey", text);
  }

  /** Takes each record's row key from these fields. */
  public CsvFields key(String... fields) {
    return set("key", fields);
  }

  /** Takes the super column's name from these fields. */
  public CsvFields superColumn(String... fields) {
    return set("superColumn", fields);
  }

  /** Makes one cell of each record, and takes its name from these fields. */
  public CsvFields name(String... fields) {
    return set("name", fields);
  }

  /** Takes that cell's value from these fields. */
  public CsvFields value(String... fields) {
    return set("value", fields);
  }

  /** Makes a cell of each of these fields, named as the field is, or by {@code column=field}. */
  public CsvFields columns(String... fields) {
    return set("columns", fields);
  }

  private CsvFields set(String name, String... values) {
    settings.add(ChildProcess.setting(name, values));
    return this;
  }
}
