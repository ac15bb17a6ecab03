package dev.heirloom.csv;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** The lines of bad records. They are saved as they stand, so they can be mended and loaded. */
final class Rejects {
  private final BitSet lines = new BitSet();

  void add(CsvLine record) {
    int first = Math.toIntExact(record.number());
    lines.set(first, first + record.lines());
  }

  boolean contains(CsvLine record) {
    return record.number() < lines.length() && lines.get((int) record.number());
  }

  void save(CsvSource source, Path target) throws IOException {
    Charset encoding = source.encoding();
    // Latin-1 carries any bytes unchanged, provided that a line ends in a byte of its own.
    Charset carrier = "\n".getBytes(encoding).length == 1 ? ISO_8859_1 : encoding;
    try (Reader in = new BufferedReader(new InputStreamReader(source.bytes(), carrier));
        Writer out =
            new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(target), carrier))) {
      int line = 1;
      int previous = 0;
      for (int c = in.read(); c >= 0 && line < lines.length(); previous = c, c = in.read()) {
        if (previous == '\n' || (previous == '\r' && c != '\n')) {
          line++;
        }
        if (lines.get(line)) {
          out.write(c);
        }
      }
    }
  }
}
