package dev.heirloom.shell.cql;

import static java.util.stream.Collectors.joining;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.shell.console.Output;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.lang.Character.UnicodeScript;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rows of an answer, in aligned columns. */
final class ResultTable {
  /** A longer value overflows its column, rather than stretch every row. */
  private static final int WIDEST_COLUMN = 120;

  private static final Set<UnicodeScript> DOUBLE_WIDTH =
      Set.of(
          UnicodeScript.HAN, UnicodeScript.HANGUL, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA);

  private final List<String> headings;
  private final List<DataType> types;
  private final List<List<String>> rows;

  private ResultTable(CqlSession.Answer answer) {
    headings = answer.names().stream().map(Output::visible).toList();
    types = answer.types();
    rows = answer.rows().stream().map(this::texts).toList();
  }

  /** Prints tables one after another, and then how many rows they had. */
  static void print(List<CqlSession.Answer> answers, Output output) {
    answers.forEach(answer -> new ResultTable(answer).print(output));
    int rows = answers.stream().mapToInt(answer -> answer.rows().size()).sum();
    output.line("(" + rows + (rows == 1 ? " row)" : " rows)"));
    output.line("");
  }

  private void print(Output output) {
    if (!rows.isEmpty()) {
      List<Integer> widths = columns().mapToObj(this::columnWidth).toList();
      output.line(aligned(headings, widths));
      output.line(widths.stream().map(width -> "-".repeat(width + 2)).collect(joining("+")));
      for (List<String> row : rows) {
        output.stopIfCancelled();
        output.line(aligned(row, widths));
      }
    }
  }

  private List<String> texts(List<@Nullable Bytes> row) {
    return columns().mapToObj(i -> text(types.get(i), row.get(i))).toList();
  }

  private int columnWidth(int column) {
    int widest = rows.stream().mapToInt(row -> width(row.get(column))).max().orElse(0);
    return Math.max(Math.min(widest, WIDEST_COLUMN), width(headings.get(column)));
  }

  private String aligned(List<String> cells, List<Integer> widths) {
    return columns()
        .mapToObj(i -> padded(cells.get(i), i, widths.get(i)))
        .collect(joining(" | ", " ", ""));
  }

  private String padded(String text, int column, int width) {
    String padding = " ".repeat(Math.max(0, width - width(text)));
    if (types.get(column) instanceof ScalarType scalar && scalar.isNumber()) {
      return padding + text;
    }
    return column == headings.size() - 1 ? text : text + padding;
  }

  private IntStream columns() {
    return IntStream.range(0, headings.size());
  }

  private static String text(DataType type, @Nullable Bytes value) {
    return value == null ? "null" : Output.visible(spell(type, value));
  }

  /**
   * About how many places the text takes at a terminal. JLine knows this better, but scripts also
   * run from the library, which does not depend on JLine.
   */
  private static int width(String text) {
    return text.codePoints()
        .filter(point -> Character.getType(point) != Character.NON_SPACING_MARK)
        .map(point -> DOUBLE_WIDTH.contains(UnicodeScript.of(point)) ? 2 : 1)
        .sum();
  }

  /** A value as CQL spells it, except that text outside a collection has no quotes. */
  static String spell(DataType type, Bytes value) {
    try {
      if (type instanceof CollectionType || type instanceof TupleType || type instanceof UserType) {
        return CqlLiterals.format(type, value);
      }
      DataType shownAs = type == ScalarType.COUNTER ? ScalarType.LONG : type;
      shownAs.validate(value);
      return type == ScalarType.BYTES ? value.toString() : shownAs.format(value);
    } catch (InvalidValueException e) {
      return value.toString();
    }
  }
}
