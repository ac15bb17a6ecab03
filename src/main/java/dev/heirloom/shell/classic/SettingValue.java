package dev.heirloom.shell.classic;

import dev.heirloom.shell.console.ShellException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The right-hand side of a setting in {@code create} or {@code update}. */
sealed interface SettingValue permits Operand, SettingValue.Entries, SettingValue.Items {
  /** Written {@code {name: value, ...}}. */
  record Entries(Map<String, SettingValue> byName) implements SettingValue {}

  /** Written {@code [{...}, ...]}. */
  record Items(List<Entries> items) implements SettingValue {}

  default String asText() {
    if (this instanceof Operand.Literal literal) {
      return literal.text();
    }
    throw new ShellException("expected a word or a string");
  }

  default Operand asTerm() {
    if (this instanceof Operand term) {
      return term;
    }
    throw new ShellException("expected a word, a string or a function");
  }

  default int asInt() {
    return asNumber(Integer::valueOf, "a whole number");
  }

  default double asDouble() {
    return asNumber(Double::valueOf, "a number");
  }

  default boolean asBoolean() {
    if (!asText().matches("(?i)true|false")) {
      throw new ShellException("expected true or false, but found '" + asText() + "'");
    }
    return Boolean.parseBoolean(asText());
  }

  /** Before Cassandra 1.0, options were written inside a list. {@code null} is none. */
  default Map<String, String> asOptions() {
    Map<String, String> options = new LinkedHashMap<>();
    if (this instanceof Operand.Literal literal && literal.text().equalsIgnoreCase("null")) {
      return options;
    }
    for (Entries entries : this instanceof Entries alone ? List.of(alone) : asItems("{a: b}")) {
      entries.byName().forEach((name, value) -> options.put(name, value.asText()));
    }
    return options;
  }

  default List<Entries> asItems(String example) {
    if (this instanceof Items list) {
      return list.items();
    }
    throw new ShellException("expected something like " + example);
  }

  private <T> T asNumber(Function<String, T> parser, String description) {
    try {
      return parser.apply(asText());
    } catch (NumberFormatException e) {
      throw new ShellException("expected " + description + ", but found '" + asText() + "'", e);
    }
  }
}
