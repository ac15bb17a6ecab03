package dev.heirloom.shell.classic;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;

/** A key, name or value as the user wrote it. */
sealed interface Operand extends SettingValue {
  /** Its bytes, in a place that holds values of {@code type}. */
  Bytes toBytes(DataType type);

  /**
   * A word or a string.
   *
   * @param compositeText differs from {@code text} in keeping the backslash of {@code \:}
   */
  record Literal(String text, String compositeText) implements Operand {
    static Literal verbatim(String text) {
      return new Literal(text, text);
    }

    @Override
    public Bytes toBytes(DataType type) {
      return type.parse(AssumedTypes.isComposite(type) ? compositeText : text);
    }
  }

  /** A call such as {@code long(5)}, which brings its own type. */
  record Call(TypeFunction function, String argument) implements Operand {
    @Override
    public Bytes toBytes(DataType type) {
      return function.apply(argument);
    }
  }
}
