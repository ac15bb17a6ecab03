package dev.heirloom.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** How a file is written, where the file itself cannot tell. A null setting is left open. */
public final class CsvFormat {
  Charset encoding = UTF_8;
  @Nullable Character separator;
  @Nullable Boolean hasHeader;
  @Nullable Character decimalMark;
  @Nullable String dateFormat;
  ZoneId timeZone = ZoneOffset.UTC;

  /** The character set, if not UTF-8. */
  public CsvFormat encoding(Charset encoding) {
    this.encoding = encoding;
    return this;
  }

  /** What parts the fields. Left open, it is whichever of {@code , ; |} and tab fits the file. */
  public CsvFormat separator(@Nullable Character separator) {
    this.separator = separator;
    return this;
  }

  /** Whether a line names the fields. It must be said when all fields are chosen by position. */
  public CsvFormat header(@Nullable Boolean hasHeader) {
    this.hasHeader = hasHeader;
    return this;
  }

  /** A point or a comma. Left open, it is a point, and numbers that suggest otherwise are bad. */
  public CsvFormat decimalMark(@Nullable Character decimalMark) {
    if (decimalMark != null && decimalMark != '.' && decimalMark != ',') {
      throw new IllegalArgumentException(
          "A decimal mark is a point or a comma, not " + decimalMark);
    }
    this.decimalMark = decimalMark;
    return this;
  }

  /** A {@code DateTimeFormatter} pattern, or {@code millis} or {@code seconds} since 1970. */
  public CsvFormat dateFormat(@Nullable String dateFormat) {
    this.dateFormat = dateFormat;
    return this;
  }

  /** The zone of times that name none, if not UTC. */
  public CsvFormat timeZone(ZoneId timeZone) {
    this.timeZone = timeZone;
    return this;
  }
}
