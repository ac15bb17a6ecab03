package dev.heirloom.csv;

import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * How a file's table is laid out.
 *
 * @param skipped the lines above the table, such as a title
 * @param header the names of the fields, or none
 * @param width how many fields each record has
 */
record Shape(char separator, long skipped, List<String> header, int width) {
  private static final Pattern POSITION = Pattern.compile("\\d{1,9}");
  private static final Pattern SPACES = Pattern.compile("[\\s\\p{Z}]+");

  static boolean isPosition(String field) {
    return POSITION.matcher(field).matches();
  }

  /** What is left of a name when letter case, stray spaces and the form of accents are not. */
  static String folded(String name) {
    String composed = Normalizer.normalize(name, Normalizer.Form.NFC);
    return SPACES.matcher(composed).replaceAll(" ").strip().toLowerCase(Locale.ROOT);
  }

  boolean hasHeader() {
    return !header.isEmpty();
  }

  /** Whether these are the header's names, in any letter case. */
  boolean isHeader(List<String> names) {
    boolean same = names.size() == header.size();
    for (int i = 0; same && i < names.size(); i++) {
      same = names.get(i).equalsIgnoreCase(header.get(i));
    }
    return same;
  }

  /** The index of a field that a mapping mentions. A name in the header outranks a position. */
  int indexOf(String field) throws CsvException {
    List<Integer> matches =
        IntStream.range(0, header.size())
            .filter(i -> folded(header.get(i)).equals(folded(field)))
            .boxed()
            .toList();
    if (matches.size() > 1) {
      throw new CsvException(
          "Line %d: fields %d and %d are both called %s; choose one by its position"
              .formatted(skipped + 1, matches.get(0) + 1, matches.get(1) + 1, field));
    }
    int index = matches.isEmpty() ? Integer.parseInt(field) - 1 : matches.get(0);
    if (index < 0 || index >= width) {
      throw new CsvException("There is no field %s; they run from 1 to %d".formatted(field, width));
    }
    return index;
  }

  CsvException clash(int first, int second) {
    return new CsvException(
        "Both %s and %s would fill one column; choose with --columns"
            .formatted(describe(first), describe(second)));
  }

  /** A field as messages call it. */
  String describe(int index) {
    String name = index < header.size() ? header.get(index) : "";
    return "field " + (index + 1) + (name.isEmpty() ? "" : " (" + name + ")");
  }
}
