package dev.heirloom.type;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class OrderLawsTest {
  /** The same orders said another way, for the types whose comparison rests on their keys. */
  private static final Map<ScalarType, Comparator<Bytes>> BY_MEANING =
      Map.of(
          ScalarType.BYTE, Comparator.comparing(value -> value.get(0)),
          ScalarType.SHORT, Comparator.comparing(value -> (short) value.getUnsignedShort(0)),
          ScalarType.BOOLEAN, Comparator.comparing(value -> value.get(0) != 0),
          ScalarType.INTEGER, Comparator.comparing(value -> new BigInteger(value.toArray())),
          ScalarType.FLOAT, Comparator.comparing(value -> value.toBuffer().getFloat()),
          ScalarType.DOUBLE, Comparator.comparing(value -> value.toBuffer().getDouble()),
          ScalarType.LEXICAL_UUID, Comparator.comparing(Uuids::fromBytes),
          ScalarType.TIME_UUID,
              Comparator.comparing((Bytes value) -> Uuids.fromBytes(value).timestamp())
                  .thenComparing(value -> value.slice(8, 16).toBuffer(), ByteBuffer::compareTo),
          ScalarType.UUID,
              Comparator.comparing(Uuids::fromBytes, Comparator.comparing(UUID::version))
                  .thenComparing(
                      Uuids::fromBytes,
                      Comparator.comparing(uuid -> uuid.version() == 1 ? uuid.timestamp() : 0))
                  .thenComparing(Comparator.naturalOrder()));

  @Property(seed = "1", tries = 400)
  void keysSortAsTheirValuesAndNoneExtendsAnother(@ForAll Random random) {
    Values values = new Values(random);
    DataType type = values.anyType();
    List<Bytes> sample = Stream.generate(() -> values.of(type)).limit(12).toList();
    for (Bytes a : sample) {
      type.validate(a);
      for (Bytes b : sample) {
        int order = Integer.signum(type.compare(a, b));
        assertThat(Integer.signum(type.key(a).compareTo(type.key(b))))
            .as("%s: %s, %s", type, a, b)
            .isEqualTo(order);
        assertThat(type.key(a).startsWith(type.key(b))).isEqualTo(order == 0);
      }
    }
  }

  @Property(seed = "2", tries = 500)
  void scalarsSortByWhatTheyMean(@ForAll Random random) {
    Values values = new Values(random);
    for (ScalarType type : ScalarType.values()) {
      Bytes a = values.of(type);
      Bytes b = values.of(type);
      if (BY_MEANING.containsKey(type) && !a.isEmpty() && !b.isEmpty()) {
        assertThat(Integer.signum(type.compare(a, b)))
            .as("%s: %s, %s", type, a, b)
            .isEqualTo(Integer.signum(BY_MEANING.get(type).compare(a, b)));
      }
    }
  }

  @Property(seed = "3", tries = 2_000)
  void textAndNamesReadBack(@ForAll Random random) {
    Values values = new Values(random);
    DataType type = values.anyType();
    Bytes value = values.of(type);

    assertThat(DataType.named(type.toString())).isEqualTo(type);
    assertThat(type.key(type.parse(type.format(value))))
        .as("%s: %s", type, type.format(value))
        .isEqualTo(type.key(value));
  }
}
