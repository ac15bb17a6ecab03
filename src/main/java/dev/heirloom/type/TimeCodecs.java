package dev.heirloom.type;

import static java.util.Objects.requireNonNullElse;

import dev.heirloom.syntax.Texts;
import java.text.ParsePosition;
import java.text.SimpleDateFormat;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The scalar types of instants, dates and times of day. The text of each may be a plain number. */
final class TimeCodecs {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+");

  private TimeCodecs() {}

  /**
   * Milliseconds since the epoch. Text is read by {@link SimpleDateFormat}, as in Cassandra, since
   * the same text must find the same key. So it knows zones' names, uses the Julian calendar before
   * 1583, and takes {@code .5} for five milliseconds.
   *
   * @param signed false for the old type, in which 1969 follows 1970
   */
  record Instants(boolean signed) implements ScalarCodec {
    private static final long FIRST_PRINTED = Instant.parse("0001-01-01T00:00:00Z").toEpochMilli();
    private static final long LAST_PRINTED = Instant.parse("9999-12-31T00:00:00Z").toEpochMilli();
    private static final Pattern TIME_OF_DAY =
        Pattern.compile("\\d([ T]) *+\\d++: *+\\d++(: *+\\d++(\\.\\d)?)?");
    private static final List<String> ZONE_PATTERNS = List.of("", " z", "X", "XX", "XXX", "z");

    /** cqlsh prints microseconds, and some tools print nanoseconds. */
    private static final Pattern PADDED_MILLIS = Pattern.compile("(\\.\\d{3})0{3,6}(?!\\d)");

    private static final Pattern REGION = Pattern.compile(" ([A-Z][a-z]++/\\S++)$");

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSizeOrEmpty(value, Long.BYTES, "Expected 8 or 0 byte long for date");
    }

    @Override
    public void appendKey(Bytes value, ByteSink key) {
      key.putLong(value.getLong(0) ^ (signed ? Long.MIN_VALUE : 0));
    }

    /** Cassandra prints minutes only. Where that would lose something, this prints more. */
    @Override
    public String format(Bytes value) {
      long millis = value.getLong(0);
      if (millis < FIRST_PRINTED
          || millis > LAST_PRINTED
          || TimeZone.getDefault().getOffset(millis) % 60_000 != 0) {
        return Long.toString(millis);
      }
      String pattern = millis % 60_000 == 0 ? "yyyy-MM-dd HH:mmXX" : "yyyy-MM-dd HH:mm:ss.SSSXX";
      return new SimpleDateFormat(pattern, Locale.US).format(millis);
    }

    @Override
    public Bytes parse(String text) {
      if (text.equalsIgnoreCase("now")) {
        return Bytes.ofLong(System.currentTimeMillis());
      }
      if (NUMBER.matcher(text).matches()) {
        return Bytes.ofLong(Long.parseLong(text));
      }
      String trimmed = PADDED_MILLIS.matcher(text).replaceFirst("$1");
      Matcher region = REGION.matcher(trimmed);
      return Bytes.ofLong(
          region.find()
              ? read(trimmed.substring(0, region.start()), ZoneId.of(region.group(1)))
              : read(trimmed, ZoneId.systemDefault()));
    }

    private static long read(String text, ZoneId unlessStated) {
      String local = "yyyy-MM-dd" + timePattern(text);
      for (String zone : ZONE_PATTERNS) {
        SimpleDateFormat format = new SimpleDateFormat(local + zone, Locale.US);
        format.setLenient(false);
        format.setTimeZone(TimeZone.getTimeZone(unlessStated));
        ParsePosition position = new ParsePosition(0);
        Date date = format.parse(text, position);
        if (date != null && position.getIndex() == text.length()) {
          return date.toInstant().toEpochMilli();
        }
      }
      throw new InvalidValueException(
          "Unable to coerce '%s' to a formatted date (long)".formatted(Texts.shorten(text, 80)));
    }

    private static String timePattern(String text) {
      Matcher time = TIME_OF_DAY.matcher(text);
      if (!time.find()) {
        return "";
      }
      return "'%s'HH:mm%s%s"
          .formatted(
              time.group(1),
              time.group(2) == null ? "" : ":ss",
              time.group(3) == null ? "" : ".SSS");
    }
  }

  /** An unsigned count of days, with the epoch in the middle of its range. */
  static final class Days implements ScalarCodec {
    private static final Pattern DATE = Pattern.compile("([-+]?\\d{1,9})-(\\d\\d?)-(\\d\\d?)");

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSize(value, Integer.BYTES, "Expected 4 byte long for date");
    }

    @Override
    public String format(Bytes value) {
      return LocalDate.ofEpochDay(value.getInt(0) ^ Integer.MIN_VALUE).toString();
    }

    @Override
    public Bytes parse(String text) {
      Matcher parts = DATE.matcher(text);
      if (!parts.matches()) {
        return Bytes.ofInt(Integer.parseUnsignedInt(text));
      }
      LocalDate date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
      return Bytes.ofInt(Math.toIntExact(date.toEpochDay()) ^ Integer.MIN_VALUE);
    }
  }

  /** Nanoseconds since midnight. */
  static final class TimesOfDay implements ScalarCodec {
    private static final Pattern TIME =
        Pattern.compile("\\s*+(\\d++):(\\d++)(?::(\\d++)(?:\\.(\\d{1,9}))?)?\\s*+");
    private static final DateTimeFormatter PRINTED =
        DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSSSSS", Locale.ROOT);

    @Override
    public void validate(Bytes value) {
      ScalarCodec.requireSize(value, Long.BYTES, "Expected 8 byte long for time");
    }

    @Override
    public String format(Bytes value) {
      long nanos = value.getLong(0);
      return ChronoField.NANO_OF_DAY.range().isValidValue(nanos)
          ? PRINTED.format(LocalTime.ofNanoOfDay(nanos))
          : Long.toString(nanos);
    }

    @Override
    public Bytes parse(String text) {
      Matcher parts = TIME.matcher(text);
      if (!parts.matches()) {
        return Bytes.ofLong(ChronoField.NANO_OF_DAY.checkValidValue(Long.parseLong(text)));
      }
      String fraction = requireNonNullElse(parts.group(4), "");
      int nanos = Integer.parseInt(fraction + "0".repeat(9 - fraction.length()));
      return Bytes.ofLong(
          LocalTime.of(number(parts, 1), number(parts, 2), number(parts, 3), nanos).toNanoOfDay());
    }
  }

  private static int number(Matcher parts, int group) {
    return Integer.parseInt(requireNonNullElse(parts.group(group), "0"));
  }
}
