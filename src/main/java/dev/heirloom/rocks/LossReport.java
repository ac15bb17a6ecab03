package dev.heirloom.rocks;

import dev.heirloom.model.Partitioner;
import dev.heirloom.rocks.Keys.Section;
import dev.heirloom.rocks.Keys.Span;
import dev.heirloom.type.Bytes;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Says which rows lie in the spans of keys that a {@link KeyRescue} could not read. */
final class LossReport {
  private final Database rescued;
  private final Partitioner partitioner;
  private final Collection<Span> unreadable;

  LossReport(Database rescued, Partitioner partitioner, Collection<Span> unreadable) {
    this.rescued = rescued;
    this.partitioner = partitioner;
    this.unreadable = unreadable;
  }

  static boolean overlaps(Span one, Span other) {
    return one.from().compareTo(other.to()) < 0 && other.from().compareTo(one.to()) < 0;
  }

  /** Indexes and reminders are left out, since they are made anew. */
  Set<String> about(TableSpace table) {
    Set<String> lines = new LinkedHashSet<>();
    for (Span span : unreadable) {
      add(table, span, Section.RUNS, "cells may be missing or out of date", lines);
      add(table, span, Section.TOMBSTONES, "deletions may be forgotten", lines);
      add(table, span, Section.GRAVES, "deletions may be forgotten", lines);
      add(table, span, Section.LARGE_VALUES, "large values may be missing or out of date", lines);
    }
    return lines;
  }

  private void add(TableSpace table, Span bad, Section kind, String harm, Set<String> lines) {
    Span section = Span.under(kind.in(table.space()));
    if (overlaps(bad, section)) {
      try (KeyScanner scanner = rescued.scan(section)) {
        scanner.seekBackwards(bad.from());
        String first = bad.from().compareTo(section.from()) > 0 ? rowAt(scanner) : null;
        scanner.seek(bad.to());
        String last = rowAt(scanner);
        lines.add(
            "%s: %s from %s to %s"
                .formatted(
                    table.definition(),
                    harm,
                    first == null ? "the first row" : first,
                    last == null ? "the last row" : last));
      }
    }
  }

  private @Nullable String rowAt(KeyScanner scanner) {
    if (!scanner.isValid()) {
      return null;
    }
    Bytes row = Keys.rowAt(scanner.key(), Keys.SECTION_LENGTH);
    return "row %s (token %s)"
        .formatted(Keys.keyOfRow(row), partitioner.format(Keys.tokenOfRow(row)));
  }
}
