package dev.heirloom.csv;

import dev.heirloom.bulk.Messages;
import dev.heirloom.type.InvalidValueException;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads dates and times as people write them, and refuses those that could mean two things. */
final class Dates {
  private static final Pattern NUMBER = Pattern.compile("-?\\d{1,19}");

  /** 2001 to 2286. Any other number may as well be a spreadsheet's day, seconds or 202401311030. */
  private static final Pattern SURELY_MILLIS = Pattern.compile("[1-9]\\d{12}");

  private static final List<DateTimeFormatter> CERTAIN =
      DatePatterns.of(
          "uuuu-M-d",
          "uuuu/M/d",
          "d.M.uuuu",
          "d MMM uuuu",
          "d-MMM-uuuu",
          "d MMMM uuuu",
          "MMM d[,] uuuu",
          "MMMM d[,] uuuu");
  private static final List<DateTimeFormatter> RIVALS =
      DatePatterns.of("d/M/uuuu", "M/d/uuuu", "d-M-uuuu", "M-d-uuuu");

  private final ZoneId zone;
  private final List<DateTimeFormatter> preferred = new ArrayList<>();
  private final List<DateTimeFormatter> rivals;
  private final int millisPerUnit;

  Dates(@Nullable String format, ZoneId zone) throws CsvException {
    this.zone = zone;
    millisPerUnit = "millis".equals(format) ? 1 : "seconds".equals(format) ? 1_000 : 0;
    if (format != null && millisPerUnit == 0) {
      preferred.add(DatePatterns.ofUser(format));
    }
    rivals = preferred.isEmpty() ? RIVALS : List.of();
    preferred.addAll(CERTAIN);
  }

  /** Milliseconds since 1970. */
  String timestamp(String text) {
    Instant instant = read(text, true).toInstant();
    long millis = millis(instant, text);
    if (!instant.equals(Instant.ofEpochMilli(millis))) {
      throw new InvalidValueException(
          Messages.quote(text) + " is finer than the millisecond that a timestamp holds");
    }
    return Long.toString(millis);
  }

  String date(String text) {
    ZonedDateTime moment = read(text, false);
    if (!moment.equals(moment.toLocalDate().atStartOfDay(moment.getZone()))) {
      throw new InvalidValueException(
          Messages.quote(text) + " has a time of day, which a date cannot hold");
    }
    return moment.toLocalDate().toString();
  }

  static String time(String text) {
    try {
      return LocalTime.parse(text, DatePatterns.TIME).toString();
    } catch (DateTimeParseException e) {
      throw new InvalidValueException(Messages.quote(text) + " is not a time such as 14:30:00");
    }
  }

  private ZonedDateTime read(String text, boolean mayBeMillis) {
    for (DateTimeFormatter spelling : preferred) {
      ZonedDateTime moment = attempt(spelling, text);
      if (moment != null) {
        return moment;
      }
    }
    if (NUMBER.matcher(text).matches()) {
      return sinceEpoch(text, mayBeMillis);
    }
    List<ZonedDateTime> readings =
        rivals.stream()
            .map(rival -> attempt(rival, text))
            .filter(Objects::nonNull)
            .distinct()
            .toList();
    if (readings.size() == 1) {
      return readings.get(0);
    }
    if (rivals.isEmpty()) {
      throw new InvalidValueException(
          Messages.quote(text) + " is not a date that fits --date-format");
    }
    throw new InvalidValueException(
        Messages.quote(text)
            + (readings.isEmpty()
                ? " is not a date such as 2024-01-31 14:30; say how it is written with --date-format"
                : " is an ambiguous date; say which part is the day, as in --date-format"
                    + " dd/MM/yyyy or MM/dd/yyyy"));
  }

  private ZonedDateTime sinceEpoch(String number, boolean mayBeMillis) {
    if (millisPerUnit == 0 && !(mayBeMillis && SURELY_MILLIS.matcher(number).matches())) {
      throw new InvalidValueException(
          Messages.quote(number)
              + " is an ambiguous date: save a spreadsheet's day numbers as dates, or give"
              + " --date-format millis, seconds or a pattern such as yyyyMMdd");
    }
    try {
      long millis = Math.multiplyExact(Long.parseLong(number), Math.max(1, millisPerUnit));
      return Instant.ofEpochMilli(millis).atZone(zone);
    } catch (NumberFormatException | ArithmeticException e) {
      throw outOfRange(number);
    }
  }

  private static long millis(Instant instant, String text) {
    try {
      return instant.toEpochMilli();
    } catch (ArithmeticException e) {
      throw outOfRange(text);
    }
  }

  private static InvalidValueException outOfRange(String text) {
    return new InvalidValueException(Messages.quote(text) + " is too far from 1970");
  }

  private @Nullable ZonedDateTime attempt(DateTimeFormatter spelling, String text) {
    ParsePosition position = new ParsePosition(0);
    try {
      // Asking first spares an exception for each spelling that does not fit.
      if (spelling.parseUnresolved(text, position) == null || position.getIndex() < text.length()) {
        return null;
      }
      TemporalAccessor parts = spelling.parse(text);
      LocalTime time = parts.query(TemporalQueries.localTime());
      LocalDate day = LocalDate.from(parts);
      ZoneId place = Objects.requireNonNullElse(parts.query(TemporalQueries.zone()), zone);
      if (time != null) {
        return exactly(day.atTime(time), place, text);
      }
      boolean hasPartOfATime =
          parts.isSupported(ChronoField.HOUR_OF_AMPM)
              || parts.isSupported(ChronoField.MINUTE_OF_HOUR);
      return hasPartOfATime ? null : day.atStartOfDay(place);
    } catch (DateTimeException noSuchDay) {
      return null;
    }
  }

  /** When clocks change, an hour is skipped or comes twice. */
  private static ZonedDateTime exactly(LocalDateTime time, ZoneId zone, String text) {
    int readings = zone.getRules().getValidOffsets(time).size();
    if (readings != 1) {
      throw new InvalidValueException(
          "%s %s in %s, as the clocks changed; add its offset, such as -05:00"
              .formatted(Messages.quote(text), readings == 0 ? "never came" : "came twice", zone));
    }
    return time.atZone(zone);
  }
}
