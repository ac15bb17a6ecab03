package dev.heirloom.gateway;

import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement being put together: its text, and the raw value of each bind marker. */
final class CqlBuilder {
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Bytes> values = new ArrayList<>();

  private View view = View.EITHER;

  /** How a session must show compact tables for a statement to mean what it should. */
  enum View {
    EITHER,
    /**
     * As Cassandra does by default. Only this reaches subcolumns, and names that lack components.
     */
    COMPACT,
    /** As if compact storage were dropped. Only this reaches a static family's undeclared cells. */
    NON_COMPACT
  }

  CqlBuilder(String start, Bytes... markerValues) {
    add(start, markerValues);
  }

  static String identifier(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  CqlBuilder add(String more, Bytes... markerValues) {
    text.append(more);
    Collections.addAll(values, markerValues);
    return this;
  }

  CqlBuilder add(CqlBuilder more) {
    text.append(more.text);
    values.addAll(more.values);
    return this;
  }

  /** Adds text with one marker that is left unset, so that assigning it changes nothing. */
  CqlBuilder addUnset(String more) {
    text.append(more);
    values.add(null);
    return this;
  }

  CqlBuilder needing(View needed) {
    view = needed;
    return this;
  }

  View view() {
    return view;
  }

  String text() {
    return text.toString();
  }

  /** Null stands for an unset marker. */
  List<@Nullable Bytes> values() {
    return values;
  }
}
