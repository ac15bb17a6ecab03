package dev.heirloom.shell.cql;

import static java.util.stream.Collectors.joining;

import dev.heirloom.shell.console.Output;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.CqlResult;
import dev.heirloom.thrift.CqlRow;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.lang.Character.UnicodeScript;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** The rows of an answer, in aligned columns. */
final class ResultTable {
  /** A longer value overflows its column, rather than stretch every row. */
  private static final int WIDEST_COLUMN = 120;

  private static final Set<UnicodeScript> DOUBLE_WIDTH =
      Set.of(
          UnicodeScript.HAN, UnicodeScript.HANGUL, UnicodeScript.HIRAGANA, UnicodeScript.KATAKANA);

  private final List<String> headings = new ArrayList<>();
  private final List<DataType> types = new ArrayList<>();
  private final List<List<String>> rows = new ArrayList<>();

  /** Thrift gives the order of the columns only in the rows, so an empty answer has no headings. */
  ResultTable(CqlResult result) {
    if (result.getRowsSize() == 0) {
      return;
    }
    Map<ByteBuffer, String> typeNames =
        result.isSetSchema() ? result.getSchema().getValue_types() : new HashMap<>();
    for (Column column : result.getRows().get(0).getColumns()) {
      headings.add(Output.visible(Bytes.wrap(column.bufferForName()).toUtf8()));
      types.add(ValueText.typeOrBytes(typeNames.get(column.bufferForName())));
    }
    result.getRows().forEach(row -> rows.add(texts(row)));
  }

  void print(Output output) {
    if (!rows.isEmpty()) {
      List<Integer> widths = columns().mapToObj(this::columnWidth).toList();
      output.line(aligned(headings, widths));
      output.line(widths.stream().map(width -> "-".repeat(width + 2)).collect(joining("+")));
      for (List<String> row : rows) {
        output.stopIfCancelled();
        output.line(aligned(row, widths));
      }
    }
    output.line("(" + rows.size() + (rows.size() == 1 ? " row)" : " rows)"));
    output.line("");
  }

  private List<String> texts(CqlRow row) {
    return columns().mapToObj(i -> text(types.get(i), row.getColumns().get(i))).toList();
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
    if (ValueText.isNumber(types.get(column))) {
      return padding + text;
    }
    return column == headings.size() - 1 ? text : text + padding;
  }

  private IntStream columns() {
    return IntStream.range(0, headings.size());
  }

  private static String text(DataType type, Column column) {
    return column.isSetValue()
        ? Output.visible(ValueText.of(type, Bytes.wrap(column.bufferForValue())))
        : "null";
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
}
