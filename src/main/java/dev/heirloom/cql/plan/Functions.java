package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.type.ScalarType.BYTES;
import static dev.heirloom.type.ScalarType.LONG;
import static dev.heirloom.type.ScalarType.SIMPLE_DATE;
import static dev.heirloom.type.ScalarType.TIMESTAMP;
import static dev.heirloom.type.ScalarType.TIME_UUID;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The built-in functions of values. Any null argument makes the result null. */
record Functions(CqlTable table, Partitioner partitioner, Timestamps clock) {
  private static final Pattern TO_BLOB = Pattern.compile("(\\w+)asblob");
  private static final Pattern FROM_BLOB = Pattern.compile("blobas(\\w+)");
  private static final long TICKS_PER_MILLISECOND = 10_000;
  private static final long MILLISECONDS_PER_DAY = Duration.ofDays(1).toMillis();

  /** The second halves of the first and last time-based UUID of an instant, in signed order. */
  private static final long LOWEST_HALF = 0x8080808080808080L;

  private static final long HIGHEST_HALF = 0x7f7f7f7f7f7f7f7fL;

  /** One form of a function. */
  record Overload(List<DataType> parameters, DataType result, Body body) {}

  /** Computes a result from valid arguments. */
  @FunctionalInterface
  interface Body {
    @Nullable Bytes apply(List<Bytes> arguments);
  }

  List<Overload> named(String name) {
    return switch (name) {
      case "token" -> List.of(token());
      case "uuid" -> List.of(generator(ScalarType.UUID, UUID::randomUUID));
      case "now" -> List.of(generator(TIME_UUID, () -> Uuids.timeBased(clock.next())));
      case "mintimeuuid" -> fromTimes(TIME_UUID, Functions::firstUuidOf, TIMESTAMP);
      case "maxtimeuuid" -> fromTimes(TIME_UUID, Functions::lastUuidOf, TIMESTAMP);
      case "dateof" -> fromTimes(TIMESTAMP, Bytes::ofLong, TIME_UUID);
      case "unixtimestampof" -> fromTimes(LONG, Bytes::ofLong, TIME_UUID);
      case "todate" -> fromTimes(SIMPLE_DATE, Functions::dayOf, TIME_UUID, TIMESTAMP);
      case "totimestamp" -> fromTimes(TIMESTAMP, Bytes::ofLong, TIME_UUID, SIMPLE_DATE);
      case "tounixtimestamp" -> fromTimes(LONG, Bytes::ofLong, TIME_UUID, TIMESTAMP, SIMPLE_DATE);
      default -> List.of(blobConversion(name));
    };
  }

  /** What CAST does from one type of time to another, which is what toDate and toTimestamp do. */
  static Optional<UnaryOperator<Bytes>> timeConversion(ScalarType from, ScalarType to) {
    if (from != TIME_UUID && from != TIMESTAMP && from != SIMPLE_DATE) {
      return Optional.empty();
    }
    return switch (to) {
      case SIMPLE_DATE -> Optional.of(time -> dayOf(millisOf(time, from)));
      case TIMESTAMP -> Optional.of(time -> Bytes.ofLong(millisOf(time, from)));
      default -> Optional.empty();
    };
  }

  private Overload token() {
    return new Overload(
        table.partitionKey().stream().map(Column::type).toList(),
        partitioner.tokenType(),
        parts -> partitioner.toValue(partitioner.tokenOf(table.key(parts))));
  }

  private static Overload generator(DataType type, Supplier<UUID> next) {
    return new Overload(List.of(), type, none -> Uuids.toBytes(next.get()));
  }

  /** A function of the millisecond that its argument stands for, in each of several types. */
  private static List<Overload> fromTimes(
      DataType result, Function<Long, Bytes> fromMillis, ScalarType... parameters) {
    List<Overload> overloads = new ArrayList<>();
    for (ScalarType parameter : parameters) {
      Body body =
          arguments -> {
            Bytes time = arguments.get(0);
            return time.isEmpty() ? null : fromMillis.apply(millisOf(time, parameter));
          };
      overloads.add(new Overload(List.of(parameter), result, body));
    }
    return overloads;
  }

  private static long millisOf(Bytes time, ScalarType type) {
    type.validate(time);
    return switch (type) {
      case TIME_UUID -> Uuids.epochMillis(Uuids.fromBytes(time));
      case SIMPLE_DATE -> (time.getInt(0) ^ Integer.MIN_VALUE) * MILLISECONDS_PER_DAY;
      default -> time.getLong(0);
    };
  }

  private static Bytes dayOf(long millis) {
    return Bytes.ofInt((int) Math.floorDiv(millis, MILLISECONDS_PER_DAY) ^ Integer.MIN_VALUE);
  }

  private static Bytes firstUuidOf(long millis) {
    return Uuids.toBytes(Uuids.timeBased(millis * TICKS_PER_MILLISECOND, LOWEST_HALF));
  }

  private static Bytes lastUuidOf(long millis) {
    return Uuids.toBytes(Uuids.timeBased((millis + 1) * TICKS_PER_MILLISECOND - 1, HIGHEST_HALF));
  }

  private static Overload blobConversion(String name) {
    Optional<ScalarType> from = typeIn(name, TO_BLOB);
    if (from.isPresent()) {
      return new Overload(List.of(from.get()), BYTES, arguments -> arguments.get(0));
    }
    ScalarType to =
        typeIn(name, FROM_BLOB).orElseThrow(() -> invalid("Unknown function " + name + " called"));
    Body body =
        arguments -> {
          to.validate(arguments.get(0));
          return arguments.get(0);
        };
    return new Overload(List.of(BYTES), to, body);
  }

  private static Optional<ScalarType> typeIn(String name, Pattern form) {
    Matcher matcher = form.matcher(name);
    return matcher.matches() ? CqlTypes.scalar(matcher.group(1)) : Optional.empty();
  }
}
