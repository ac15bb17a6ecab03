package dev.heirloom.csv;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.heirloom.bulk.Messages;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.nio.CharBuffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a file's separator and header, by trying each separator on each of its first lines. */
final class ShapeFinder {
  private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');

  /** A line that is one quoted field, or that has quotes of its own after a separator inside. */
  private static final Pattern WRAPPED_RECORD =
      Pattern.compile(
          "\"[^\",;\t|]*+[,;\t|](?:[^\"]*+\"[,;\t]*|[^\"]*+(?<=[,;\t|])\"[^\",;\t|].*\")");

  private static final int SAMPLE_LINES = 50;
  private static final int SAMPLE_CHARACTERS = 1 << 20;

  /** A line as one separator would split it. */
  private record Reading(char separator, CsvLine line) {}

  /** The commonest width under one separator, and how many lines have it. */
  private record Fit(char separator, int width, long lines) {}

  private final CsvFormat format;
  private final Charset encoding;
  private final List<Character> separators;
  private final String sample;
  private final List<Reading> readings = new ArrayList<>();

  private ShapeFinder(CsvSource source, String sample) throws IOException {
    this.format = source.format();
    this.encoding = source.encoding();
    this.separators = format.separator == null ? SEPARATORS : List.of(format.separator);
    this.sample = sample;
    for (char separator : separators) {
      for (int skipped = 0; skipped < SAMPLE_LINES; skipped++) {
        CsvLine line = firstLine(sample, separator, skipped);
        if (line != null && line.number() == skipped + 1) {
          readings.add(new Reading(separator, line));
        }
      }
    }
  }

  /** The shape of a file that must have these fields. */
  static Shape find(CsvSource source, List<String> fields) throws IOException {
    CharBuffer sample = CharBuffer.allocate(SAMPLE_CHARACTERS);
    try (BufferedReader text = source.text()) {
      while (sample.hasRemaining() && text.read(sample) >= 0) {
        // A read may give less than there is.
      }
    }
    return new ShapeFinder(source, sample.flip().toString()).find(fields);
  }

  private Shape find(List<String> fields) throws IOException {
    if (readings.isEmpty()) {
      refuseQuotedLines();
      CsvLine unreadable = lines(sample, separators.get(0), 0).next();
      throw new CsvException(
          unreadable == null
              ? "The file is empty"
              : "The first " + SAMPLE_LINES + " lines hold no table");
    }
    List<String> names = fields.stream().filter(field -> !Shape.isPosition(field)).toList();
    if (!names.isEmpty()) {
      if (Boolean.FALSE.equals(format.hasHeader)) {
        throw new CsvException("Without a header, give a position in place of " + names.get(0));
      }
      return byNames(names);
    }
    if (format.hasHeader == null && format.dialect == CsvDialect.QUOTED_LINES) {
      return byWidths(false);
    }
    if (format.hasHeader == null && !fields.isEmpty()) {
      refuseQuotedLines();
      throw new CsvException(
          "Fields are chosen by position, so say whether line %d is data: --header or --no-header"
              .formatted(readings.get(0).line.number()));
    }
    return byWidths(!Boolean.FALSE.equals(format.hasHeader));
  }

  /** The header is the first line with all the names, other than a title that is just the name. */
  private Shape byNames(List<String> names) throws IOException {
    Reading best =
        readings.stream()
            .min(
                comparingInt((Reading reading) -> missing(names, reading.line).size())
                    .thenComparing(reading -> reading.line.filled() == 1)
                    .thenComparingLong(reading -> reading.line.number())
                    .thenComparingInt(reading -> -reading.line.width()))
            .orElseThrow();
    List<String> missing = missing(names, best.line);
    if (missing.isEmpty()) {
      refuseRecordsAbove(best);
      return headed(best);
    }
    refuseMisreadFile();
    throw new CsvException(
        "No header names the field %s; line %d has %s. Choose fields with --key, --name and --value"
            .formatted(
                String.join(" or ", missing),
                best.line.number(),
                Messages.quote(String.join(", ", best.line.fields()))));
  }

  /** Sorting a file can carry its header down among the records, which are not a title. */
  private void refuseRecordsAbove(Reading header) throws CsvException {
    List<CsvLine> records =
        linesBy(header.separator)
            .filter(line -> line.number() < header.line.number())
            .filter(line -> line.width() == header.line.width())
            .filter(line -> line.filled() > 2 || isMostlyFilled(line))
            .toList();
    if (records.size() > 1 || records.stream().anyMatch(ShapeFinder::isMostlyFilled)) {
      throw new CsvException(
          "Line %d looks like a record, but the header is on line %d; move the header to the top,"
                  .formatted(records.get(0).number(), header.line.number())
              + " or put a title into one field");
    }
  }

  private static boolean isMostlyFilled(CsvLine line) {
    return line.filled() > 1 && 2 * line.filled() > line.width();
  }

  private Shape byWidths(boolean hasHeader) throws IOException {
    List<Fit> fits =
        separators.stream()
            .flatMap(separator -> fit(separator).stream())
            .sorted(comparingLong(Fit::lines).reversed())
            .toList();
    if (fits.isEmpty()) {
      refuseMisreadFile();
      Reading first = readings.get(0);
      return hasHeader ? headed(first) : new Shape(first.separator, 0, List.of(), 1);
    }
    Fit best = fits.get(0);
    if (fits.size() > 1 && fits.get(1).lines == best.lines) {
      throw new CsvException(
          "Both '%s' and '%s' could part the fields; choose with --separator"
              .formatted(best.separator, fits.get(1).separator));
    }
    return hasHeader
        ? headed(firstHeading(best))
        : new Shape(best.separator, 0, List.of(), best.width);
  }

  /**
   * The first line that fills most of the table's width or reaches its end; a title does neither.
   * Its own width may be another, and must then be reported: looking further would take a record
   * for the header.
   */
  private Reading firstHeading(Fit fit) {
    CsvLine heading =
        linesBy(fit.separator)
            .filter(
                line ->
                    2 * line.filled() > fit.width
                        || (line.width() == fit.width
                            && !line.fields().get(fit.width - 1).isEmpty()))
            .findFirst()
            .or(() -> linesBy(fit.separator).findFirst())
            .orElseThrow();
    return new Reading(fit.separator, heading);
  }

  private Stream<CsvLine> linesBy(char separator) {
    return readings.stream().filter(each -> each.separator == separator).map(Reading::line);
  }

  private Optional<Fit> fit(char separator) {
    Map<Integer, Long> widths =
        linesBy(separator)
            .filter(line -> line.width() > 1)
            .collect(groupingBy(CsvLine::width, counting()));
    return widths.entrySet().stream()
        .map(width -> new Fit(separator, width.getKey(), width.getValue()))
        .max(comparingLong(Fit::lines));
  }

  private Shape headed(Reading reading) throws CsvException {
    CsvLine header = reading.line;
    if (header.fields().stream().anyMatch(RecordReader::isUndecodable)) {
      throw undecodable(header);
    }
    return new Shape(reading.separator, header.number() - 1, header.fields(), header.width());
  }

  /** Names the cause where no table was found because the whole file is read wrongly. */
  private void refuseMisreadFile() throws IOException {
    CsvLine first = readings.get(0).line;
    String text = String.join("", first.fields());
    if (RecordReader.isUndecodable(text) || text.contains("\0")) {
      throw undecodable(first);
    }
    refuseQuotedLines();
  }

  private void refuseQuotedLines() throws CsvException {
    List<String> lines = sample.lines().limit(SAMPLE_LINES).toList();
    List<Integer> wrapped =
        IntStream.range(0, lines.size()).filter(i -> isWrapped(lines.get(i))).boxed().toList();
    long filled = lines.stream().filter(line -> !line.isBlank()).count();
    if (format.separator == null && !wrapped.isEmpty() && 2L * wrapped.size() >= filled) {
      throw new CsvException(
          "Line %d, field 1: each whole line is one quoted field, as in %s; give --dialect"
                  .formatted(wrapped.get(0) + 1, Messages.quote(lines.get(wrapped.get(0))))
              + " quoted-lines, or --separator if the quotes are meant");
    }
  }

  private static boolean isWrapped(String line) {
    return WRAPPED_RECORD.matcher(line.replace("\"\"", "")).matches();
  }

  private CsvException undecodable(CsvLine line) {
    return new CsvException("Line " + line.number() + ": " + RecordReader.encodingAdvice(encoding));
  }

  private static List<String> missing(List<String> names, CsvLine line) {
    List<String> present = line.fields().stream().map(Shape::folded).toList();
    return names.stream().filter(name -> !present.contains(Shape.folded(name))).toList();
  }

  private @Nullable CsvLine firstLine(String text, char separator, int skipped) throws IOException {
    try {
      return lines(text, separator, skipped).next();
    } catch (CsvException notWithThisSeparator) {
      return null;
    }
  }

  private RecordReader lines(String text, char separator, int skipped) throws IOException {
    return new RecordReader(new BufferedReader(new StringReader(text)), format, separator, skipped);
  }
}
