package dev.heirloom.csv;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the records of CSV text, and passes over blank ones. */
final class RecordReader {
  private static final int MOST_FIELDS = 16_384;
  static final int MOST_CHARACTERS = 32 << 20;

  /**
   * Stands in for bytes that cannot be decoded, so that the error can name their field. It is half
   * of a surrogate pair, which valid text never holds alone.
   */
  static final char UNDECODABLE = Character.MIN_LOW_SURROGATE;

  static final String DIALECT_ADVICE =
      "for a file of cqlsh or DSBulk, give --dialect cqlsh or --dialect dsbulk";

  private final Collector collector;
  private final Iterator<CsvLine> records;

  /** Starts after {@code skipped} lines, which need not be CSV. */
  RecordReader(BufferedReader text, CsvFormat format, char separator, long skipped)
      throws IOException {
    for (long i = 0; i < skipped; i++) {
      text.readLine();
    }
    collector = new Collector(skipped, format.dialectOrPlain());
    records =
        CsvReader.builder()
            .fieldSeparator(separator)
            .commentStrategy(format.skipsComments ? CommentStrategy.SKIP : CommentStrategy.NONE)
            .trimWhitespacesAroundQuotes(true)
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(MOST_CHARACTERS)
            .build(collector, (Reader) text)
            .iterator();
  }

  static boolean isUndecodable(String text) {
    for (int at = text.indexOf(UNDECODABLE); at >= 0; at = text.indexOf(UNDECODABLE, at + 1)) {
      if (at == 0 || !Character.isHighSurrogate(text.charAt(at - 1))) {
        return true;
      }
    }
    return false;
  }

  static String encodingAdvice(Charset encoding) {
    return "its bytes are not %s; name the file's encoding, as in --encoding windows-1252 or UTF-16"
        .formatted(encoding);
  }

  /** The next record that holds anything, or null at the end. */
  @Nullable CsvLine next() throws CsvException {
    try {
      while (records.hasNext()) {
        CsvLine line = records.next();
        if (!line.isBlank()) {
          return line;
        }
      }
      return null;
    } catch (CsvParseException e) {
      throw new CsvException(
          "Line %d, field %d: %s".formatted(collector.line, collector.fields.size() + 1, cause(e)),
          e);
    }
  }

  /** FastCSV has one exception for all faults, and no code, so only its words tell them apart. */
  private static String cause(CsvParseException e) {
    String message = String.valueOf(e.getMessage());
    if (message.contains("Unclosed")) {
      return "a quote is opened and never closed; " + DIALECT_ADVICE;
    }
    return message.contains("closing quote")
        ? "text follows the closing quote; a quote inside a quoted field is written twice, or "
            + DIALECT_ADVICE
        : "a record may have %,d fields and %,d characters; is a quote never closed?"
            .formatted(MOST_FIELDS, MOST_CHARACTERS);
  }

  private static final class Collector extends AbstractBaseCsvCallbackHandler<CsvLine> {
    private final long skipped;
    private final CsvDialect dialect;
    private long line;
    private int lines;
    private BitSet quotedFields = new BitSet();
    private long characters;
    private List<String> fields = List.of();

    Collector(long skipped, CsvDialect dialect) {
      this.dialect = dialect;
      this.skipped = skipped;
    }

    @Override
    protected void handleBegin(long startingLine) {
      line = skipped + startingLine;
      lines = 1;
      quotedFields = new BitSet();
      characters = 0;
      fields = new ArrayList<>();
    }

    @Override
    protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
      characters += length;
      if (index == MOST_FIELDS || characters > MOST_CHARACTERS) {
        throw new CsvParseException("The record is too large");
      }
      String field = new String(buffer, offset, length);
      if (quoted) {
        quotedFields.set(index);
        lines += (int) (field + " ").lines().count() - 1;
      }
      fields.add(dialect.unescape(quoted || dialect.keepsSpaces() ? field : field.strip()));
    }

    @Override
    protected CsvLine buildRecord() {
      return new CsvLine(line, lines, fields, quotedFields);
    }
  }
}
