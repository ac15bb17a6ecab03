package dev.heirloom.type;

import static java.util.Objects.requireNonNullElse;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * CQL's duration: months, days and nanoseconds, all of one sign, as three variable-length integers.
 * Durations have no natural order, so they sort as bytes.
 */
final class DurationCodec extends PlainCodecs.Blobs {
  private static final List<String> TOTALS = List.of("months", "days", "nanoseconds");
  private static final Pattern QUANTITY = Pattern.compile("(\\d++)(\\p{L}++)");
  private static final Pattern ISO_UNITS = Pattern.compile("P([\\dYMWD]*+)(?:T([\\dHMS]*+))?");
  private static final Pattern ISO_FIELDS =
      Pattern.compile("P(\\d{4})-(\\d\\d)-(\\d\\d)T(\\d\\d):(\\d\\d):(\\d\\d)");

  /** The units, in the order in which they must be written. */
  private enum Measure {
    YEARS("y", 0, 12),
    MONTHS("mo", 0, 1),
    WEEKS("w", 1, 7),
    DAYS("d", 1, 1),
    HOURS("h", 2, 3_600_000_000_000L),
    MINUTES("m", 2, 60_000_000_000L),
    SECONDS("s", 2, 1_000_000_000),
    MILLISECONDS("ms", 2, 1_000_000),
    MICROSECONDS("us", 2, 1_000),
    NANOSECONDS("ns", 2, 1);

    final String symbol;

    /** Which of the three totals it adds to, and how much. */
    final int total;

    final long size;

    Measure(String symbol, int total, long size) {
      this.symbol = symbol;
      this.total = total;
      this.size = size;
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public void validate(Bytes value) {
    long[] totals = decode(value);
    if ((int) totals[0] != totals[0] || (int) totals[1] != totals[1]) {
      throw new InvalidValueException("The duration months and days must be 32 bits integers");
    }
    if (isNegative(totals) && Arrays.stream(totals).anyMatch(total -> total > 0)) {
      throw new InvalidValueException(
          "The duration months, days and nanoseconds must be all of the same sign (%d, %d, %d)"
              .formatted(totals[0], totals[1], totals[2]));
    }
  }

  @Override
  public String format(Bytes value) {
    long[] totals = decode(value);
    StringBuilder text = new StringBuilder(isNegative(totals) ? "-" : "");
    for (Measure unit : Measure.values()) {
      long count = totals[unit.total] / unit.size;
      if (count != 0 && unit != Measure.WEEKS) {
        text.append(Math.abs(count)).append(unit.symbol);
        totals[unit.total] %= unit.size;
      }
    }
    return text.isEmpty() ? "0s" : text.toString();
  }

  @Override
  public Bytes parse(String text) {
    boolean negative = text.startsWith("-");
    String quantities = withoutIso(text.substring(negative ? 1 : 0));
    long[] totals = new long[TOTALS.size()];
    Matcher quantity = QUANTITY.matcher(quantities);
    Measure previous = null;
    do {
      if (!quantity.lookingAt()) {
        throw new IllegalArgumentException();
      }
      Measure unit = unit(quantity.group(2), previous);
      add(Long.parseLong(quantity.group(1)), unit, totals);
      previous = unit;
    } while (quantity.region(quantity.end(), quantities.length()).regionStart()
        < quantities.length());
    ByteSink out = new ByteSink();
    for (long total : totals) {
      putVarint(negative ? -total : total, out);
    }
    return out.view();
  }

  /** Turns the two forms of ISO 8601, such as P1DT2H, into CQL's own, such as 1d2h. */
  private static String withoutIso(String text) {
    Matcher fields = ISO_FIELDS.matcher(text);
    if (fields.matches()) {
      return fields.replaceFirst("$1y$2mo$3d$4h$5m$6s");
    }
    Matcher units = ISO_UNITS.matcher(text);
    return units.matches()
        ? units.group(1).replace("M", "mo") + requireNonNullElse(units.group(2), "")
        : text;
  }

  private static Measure unit(String written, @Nullable Measure previous) {
    String symbol = written.toLowerCase(Locale.ROOT).replace('µ', 'u');
    Measure unit =
        Arrays.stream(Measure.values())
            .filter(each -> each.symbol.equals(symbol))
            .findAny()
            .orElseThrow(IllegalArgumentException::new);
    if (unit == previous) {
      throw new InvalidValueException(
          "Invalid duration. The " + unit + " are specified multiple times");
    }
    if (previous != null && unit.compareTo(previous) < 0) {
      throw new InvalidValueException(
          "Invalid duration. The " + previous + " should be after " + unit);
    }
    return unit;
  }

  private static void add(long count, Measure unit, long[] totals) {
    long most = unit.total == Measure.NANOSECONDS.total ? Long.MAX_VALUE : Integer.MAX_VALUE;
    if (count > (most - totals[unit.total]) / unit.size) {
      throw new InvalidValueException(
          "Invalid duration. The total number of %s must be less or equal to %d"
              .formatted(TOTALS.get(unit.total), most));
    }
    totals[unit.total] += count * unit.size;
  }

  private static boolean isNegative(long[] totals) {
    return Arrays.stream(totals).anyMatch(total -> total < 0);
  }

  /**
   * Each integer starts with a 1 bit for each further byte that it takes. Its lowest bit is its
   * sign.
   */
  private static long[] decode(Bytes value) {
    long[] totals = new long[TOTALS.size()];
    int position = 0;
    for (int i = 0; i < totals.length; i++) {
      int first = byteAt(value, position++);
      int further = Integer.numberOfLeadingZeros(~(first << 24));
      long bits = first & (0xff >> further);
      for (int j = 0; j < further; j++) {
        bits = bits << Byte.SIZE | byteAt(value, position++);
      }
      totals[i] = (bits >>> 1) ^ -(bits & 1);
    }
    return totals;
  }

  private static int byteAt(Bytes value, int position) {
    if (position >= value.length()) {
      throw new InvalidValueException(
          "Expected at least %d bytes for a duration (%d)"
              .formatted(Math.max(TOTALS.size(), position + 1), value.length()));
    }
    return value.get(position) & 0xff;
  }

  private static void putVarint(long number, ByteSink out) {
    long bits = (number << 1) ^ (number >> 63);
    int further = Math.min(Long.BYTES, (63 - Long.numberOfLeadingZeros(bits | 1)) / 7);
    int highBits = further == Long.BYTES ? 0 : (int) (bits >>> (further * Byte.SIZE));
    out.putByte(0xff00 >> further | highBits);
    out.put(Bytes.ofLong(bits).slice(Long.BYTES - further, Long.BYTES));
  }
}
