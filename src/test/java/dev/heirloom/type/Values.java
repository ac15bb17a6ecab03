package dev.heirloom.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

/** Random types and values, crowded round the edges where orders differ. */
public final class Values {
  private static final int[] OCTETS = {0, 0, 1, 0x61, 0x7f, 0x80, 0xfe, 0xff};
  private static final double[] REALS = {
    0.0,
    -0.0,
    1,
    -1,
    1.5,
    1e-40,
    1e30,
    Double.NaN,
    Double.POSITIVE_INFINITY,
    Double.NEGATIVE_INFINITY
  };
  private static final List<String> CHARACTERS = List.of("a", "b", ":", "\\", "!", "_", "@", "\0");

  private static final List<ScalarType> IN_CASSANDRA_2_2 =
      List.copyOf(EnumSet.complementOf(EnumSet.of(ScalarType.DURATION)));

  private final Random random;

  public Values(Random random) {
    this.random = random;
  }

  public DataType anyType() {
    return switch (random.nextInt(4)) {
      case 0 ->
          new CompositeType(
              IntStream.rangeClosed(0, random.nextInt(3)).mapToObj(i -> simpleType()).toList());
      case 1 -> new DynamicCompositeType(Map.of('a', simpleType(), 'b', simpleType()));
      default -> simpleType();
    };
  }

  public DataType simpleType() {
    ScalarType scalar = pick(IN_CASSANDRA_2_2);
    if (scalar == ScalarType.COUNTER) {
      return simpleType();
    }
    return random.nextInt(4) == 0 ? new ReversedType(scalar) : scalar;
  }

  public Bytes of(DataType type) {
    if (type instanceof ReversedType reversed) {
      return of(reversed.base());
    }
    if (type instanceof CompositeType composite) {
      List<DataType> types =
          composite.types().subList(0, 1 + random.nextInt(composite.types().size()));
      return Composite.of(types.stream().map(this::of).toList()).withEnd(end()).encode();
    }
    if (type instanceof DynamicCompositeType dynamic) {
      return dynamic(dynamic);
    }
    return random.nextInt(12) == 0 && type.accepts(Bytes.EMPTY)
        ? Bytes.EMPTY
        : scalar((ScalarType) type);
  }

  private Bytes dynamic(DynamicCompositeType type) {
    List<DynamicCompositeType.Component> components = new ArrayList<>();
    for (int left = random.nextInt(3); left >= 0; left--) {
      char alias = pick(List.of('a', 'b'));
      DataType aliased = type.aliases().get(alias);
      String label = random.nextBoolean() ? String.valueOf(alias) : aliased.toString();
      components.add(
          new DynamicCompositeType.Component(label, aliased, of(aliased), left == 0 ? end() : 0));
    }
    return type.encode(components);
  }

  private Bytes scalar(ScalarType type) {
    return switch (type) {
      case BYTES -> octets(1 + random.nextInt(3));
      case ASCII -> Bytes.ofUtf8(pick(CHARACTERS) + pick(CHARACTERS).repeat(random.nextInt(2)));
      case UTF8 -> Bytes.ofUtf8(pick(CHARACTERS) + pick(List.of("", "é", "ﬁ", "😀", ":")));
      case BOOLEAN, BYTE -> octets(1);
      case SHORT -> octets(2);
      case INT32, SIMPLE_DATE -> octets(4);
      case LONG, COUNTER, DATE, TIMESTAMP ->
          random.nextBoolean() ? octets(8) : Bytes.ofLong(random.nextInt() * 1_000L);
      case TIME -> Bytes.ofLong(random.nextLong(86_400_000_000_000L));
      case INTEGER -> octets(1 + random.nextInt(3));
      case FLOAT -> Bytes.ofInt(Float.floatToIntBits((float) REALS[random.nextInt(REALS.length)]));
      case DOUBLE -> Bytes.ofLong(Double.doubleToLongBits(REALS[random.nextInt(REALS.length)]));
      case DECIMAL ->
          type.parse(
              new BigDecimal(BigInteger.valueOf(random.nextInt(-120, 121)), random.nextInt(-2, 4))
                  .toString());
      case INET_ADDRESS ->
          random.nextBoolean() ? octets(4) : new ByteSink().putByte(1).put(octets(15)).view();
      case DURATION ->
          type.parse(
              pick(List.of("", "-"))
                  + random.nextInt(30)
                  + "d"
                  + (random.nextLong() >>> random.nextInt(1, 64))
                  + "ns");
      case TIME_UUID -> uuid(1);
      case UUID, LEXICAL_UUID -> uuid(pick(List.of(1, 1, 4)));
    };
  }

  private Bytes uuid(int version) {
    return new ByteSink().put(octets(6)).putByte(version << 4).put(octets(9)).view();
  }

  private Bytes octets(int count) {
    ByteSink out = new ByteSink();
    IntStream.range(0, count).forEach(i -> out.putByte(OCTETS[random.nextInt(OCTETS.length)]));
    return out.view();
  }

  private int end() {
    return pick(List.of(Composite.BEFORE, Composite.EXACT, Composite.EXACT, Composite.AFTER));
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
