package dev.heirloom.csv;

import java.util.List;

/**
 * A record of the file.
 *
 * @param number where it starts, from 1; quoted line breaks may carry it further
 * @param fields what was quoted as it stands, and the rest without the spaces around it
 */
record CsvLine(long number, List<String> fields) {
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
}
