package dev.heirloom.csv;

import java.util.BitSet;
import java.util.List;

/**
 * A record of the file.
 *
 * @param number where it starts, from 1
 * @param lines how many lines it takes, which is more than one if it has quoted line breaks
 * @param fields what was quoted as it stands, and the rest without the spaces around it
 * @param quoted the fields that were in quotes
 */
record CsvLine(long number, int lines, List<String> fields, BitSet quoted) {
  boolean isQuoted(int index) {
    return quoted.get(index);
  }

  boolean isBlank() {
    for (String field : fields) {
      if (!field.isEmpty()) {
        return false;
      }
    }
    return true;
  }

  long filled() {
    return fields.stream().filter(field -> !field.isEmpty()).count();
  }

  int width() {
    return fields.size();
  }

  /** The same line with other fields. */
  CsvLine with(List<String> others) {
    return new CsvLine(number, lines, others, quoted);
  }
}
