package dev.heirloom.csv;

import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes strict formatters of date patterns, for dates that may have a time and a zone. */
final class DatePatterns {
  static final DateTimeFormatter TIME = strict(withTime(builder()));

  private static final Pattern QUOTED = Pattern.compile("'[^']*'");
  private static final Pattern SHORT_YEAR = Pattern.compile("(?<!y)yy(?!y)");

  /** As in POSIX. Java alone would read 85 as 2085. */
  private static final int FIRST_SHORT_YEAR = 1969;

  private DatePatterns() {}

  static List<DateTimeFormatter> of(String... patterns) {
    return Stream.of(patterns).map(DatePatterns::formatter).toList();
  }

  /** Java would take the common slip DD/mm/yyyy for a day of the year and a minute. */
  static DateTimeFormatter ofUser(String pattern) throws CsvException {
    String letters = QUOTED.matcher(pattern).replaceAll("");
    if (letters.matches(".*[DY%].*")
        || !Stream.of(".*d.*", ".*M.*", ".*[yu].*").allMatch(letters::matches)) {
      throw new CsvException(
          "--date-format %s: write d for the day, M for the month and y for the year, as in dd/MM/yyyy"
              .formatted(pattern));
    }
    try {
      // Spreadsheets drop leading zeros, which dd and MM would insist on.
      return formatter(pattern.replaceAll("\\b([dM])\\1\\b", "$1"));
    } catch (IllegalArgumentException | IllegalStateException e) {
      throw new CsvException("--date-format " + pattern + ": " + e.getMessage(), e);
    }
  }

  private static DateTimeFormatter formatter(String pattern) {
    String[] aroundYear = SHORT_YEAR.split(pattern, 2);
    DateTimeFormatterBuilder date = builder().appendPattern(aroundYear[0]);
    if (aroundYear.length > 1) {
      date.appendValueReduced(ChronoField.YEAR, 2, 2, FIRST_SHORT_YEAR)
          .appendPattern(aroundYear[1]);
    }
    return strict(
        withTime(date.appendPattern("[['T'][,][ ]"))
            .appendPattern("][ ][XXX][XX][X][VV]")
            .parseDefaulting(ChronoField.ERA, 1));
  }

  private static DateTimeFormatterBuilder builder() {
    return new DateTimeFormatterBuilder().parseCaseInsensitive();
  }

  private static DateTimeFormatterBuilder withTime(DateTimeFormatterBuilder builder) {
    return builder
        .appendPattern("[h:mm[:ss] a][H:mm[:ss")
        .appendFraction(ChronoField.NANO_OF_SECOND, 0, 9, true)
        .appendPattern("]]");
  }

  private static DateTimeFormatter strict(DateTimeFormatterBuilder builder) {
    return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
  }
}
