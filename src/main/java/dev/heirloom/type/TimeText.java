package dev.heirloom.type;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The text forms of timestamps, dates and times of day. Each may also be a plain number. */
final class TimeText {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");
  private static final Pattern TIMESTAMP =
      Pattern.compile(
          "(?<date>\\d{4}-\\d\\d?-\\d\\d?)"
              + "([ T](?<time>\\d\\d?:\\d\\d(:\\d\\d(\\.\\d{1,3})?)?))?"
              + " ?(?<zone>[-+A-Z].*)?");
  private static final DateTimeFormatter DATE = strict("u-M-d");
  private static final DateTimeFormatter TIME = strict("H:mm[:ss[.SSS][.SS][.S]]");
  private static final DateTimeFormatter MINUTES = strict("uuuu-MM-dd HH:mmXX");
  private static final DateTimeFormatter MILLISECONDS = strict("uuuu-MM-dd HH:mm:ss.SSSXX");
  private static final DateTimeFormatter NANOSECONDS = strict("HH:mm:ss.SSSSSSSSS");

  private TimeText() {}

  /** Cassandra prints minutes only. Where that would lose something, this prints more. */
  static String formatTimestamp(long millis) {
    ZonedDateTime time = Instant.ofEpochMilli(millis).atZone(ZoneId.systemDefault());
    if (time.getYear() < 1
        || time.getYear() > 9999
        || time.getOffset().getTotalSeconds() % 60 != 0) {
      return Long.toString(millis);
    }
    return (millis % 60_000 == 0 ? MINUTES : MILLISECONDS).format(time);
  }

  /** Text without a zone is in the JVM's, as in Cassandra. */
  static long parseTimestamp(String text) {
    if (text.equalsIgnoreCase("now")) {
      return System.currentTimeMillis();
    }
    Matcher parts = TIMESTAMP.matcher(text);
    if (!parts.matches()) {
      return Long.parseLong(text);
    }
    String time = parts.group("time");
    String zone = parts.group("zone");
    return LocalDate.parse(parts.group("date"), DATE)
        .atTime(time == null ? LocalTime.MIDNIGHT : LocalTime.parse(time, TIME))
        .atZone(zone == null ? ZoneId.systemDefault() : ZoneId.of(zone, ZoneId.SHORT_IDS))
        .toInstant()
        .toEpochMilli();
  }

  /** A date is an unsigned count of days, with the epoch in the middle of its range. */
  static String formatDate(int days) {
    return LocalDate.ofEpochDay(days ^ Integer.MIN_VALUE).toString();
  }

  static int parseDate(String text) {
    if (NUMBER.matcher(text).matches()) {
      return Integer.parseUnsignedInt(text);
    }
    return Math.toIntExact(LocalDate.parse(text).toEpochDay()) ^ Integer.MIN_VALUE;
  }

  static String formatTime(long nanos) {
    return ChronoField.NANO_OF_DAY.range().isValidValue(nanos)
        ? NANOSECONDS.format(LocalTime.ofNanoOfDay(nanos))
        : Long.toString(nanos);
  }

  static long parseTime(String text) {
    return NUMBER.matcher(text).matches()
        ? ChronoField.NANO_OF_DAY.checkValidValue(Long.parseLong(text))
        : LocalTime.parse(text).toNanoOfDay();
  }

  private static DateTimeFormatter strict(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .withResolverStyle(ResolverStyle.STRICT);
  }
}
