package dev.heirloom.thriftapi.comparison;

import dev.heirloom.thrift.SliceRange;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.function.Supplier;

/** A random comparator, with few enough names and bounds that calls keep meeting the same cells. */
record Names(String comparator, Supplier<Bytes> names, Supplier<Bytes> bounds) {
  private static final List<String> WHOLE = List.of("0", "1", "-1", "127", "128", "-129", "70000");
  private static final List<String> REAL =
      List.of("0", "1", "-1", "0.15", "-2.5", "1E+30", "1E-30");
  private static final List<String> UUIDS =
      List.of(
          "00000001-8001-11e3-8080-000000000001",
          "7fffffff-0000-11e3-bf7f-800000000000",
          "80000000-0000-11e4-7f7f-7f0000000000",
          "80000000-0000-11e4-8080-000000000001");

  private static final Map<ScalarType, List<String>> SAMPLES =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry(ScalarType.ASCII, List.of("a", "A", "ab", "a b", "b", "a\0", "10", "9")),
              Map.entry(ScalarType.BYTES, List.of("00", "0000", "00ff", "7f", "80", "ff", "ff00")),
              Map.entry(ScalarType.DECIMAL, REAL),
              Map.entry(ScalarType.DOUBLE, REAL),
              Map.entry(ScalarType.INT32, WHOLE),
              Map.entry(ScalarType.INTEGER, WHOLE),
              Map.entry(ScalarType.LEXICAL_UUID, UUIDS),
              Map.entry(ScalarType.LONG, WHOLE),
              Map.entry(ScalarType.TIME_UUID, UUIDS),
              Map.entry(ScalarType.UTF8, List.of("US", "U", "San ", "San Jose", "é", "東京", "😀")),
              Map.entry(ScalarType.UUID, UUIDS)));

  static Names any(Dice dice) {
    return dice.percent(50) ? simple(dice) : composite(dice);
  }

  static Names simple(Dice dice) {
    ScalarType type = scalar(dice);
    Supplier<Bytes> values = () -> sample(type, dice);
    return new Names(
        type.simpleName() + (dice.percent(25) ? "(reversed=true)" : ""), values, values);
  }

  /** Names have some or all components. Bounds also set the end-of-component byte. */
  static Names composite(Dice dice) {
    List<Names> parts = dice.some(2, 3, () -> simple(dice));
    Supplier<Composite> make =
        () ->
            Composite.of(
                parts.stream()
                    .limit(dice.between(1, parts.size()))
                    .map(part -> part.names.get())
                    .toList());
    return new Names(
        "CompositeType(" + String.join(",", parts.stream().map(Names::comparator).toList()) + ")",
        () -> make.get().encode(),
        () -> make.get().withEnd(dice.between(-1, 1)).encode());
  }

  static Names dynamic(Dice dice) {
    List<ScalarType> types = dice.some(2, 4, () -> scalar(dice)).stream().distinct().toList();
    List<String> aliases = new ArrayList<>();
    for (ScalarType type : types) {
      String order = dice.percent(25) ? "(reversed=true)" : "";
      aliases.add((char) ('a' + aliases.size()) + "=>" + type.simpleName() + order);
    }
    IntFunction<Bytes> endingIn =
        end -> {
          ByteSink name = new ByteSink();
          for (int left = dice.between(1, 3); left > 0; left--) {
            int alias = dice.between(0, types.size() - 1);
            Bytes value = sample(types.get(alias), dice);
            name.putByte(0x80).putByte('a' + alias).putShort(value.length()).put(value);
            name.putByte(left == 1 ? end : Composite.EXACT);
          }
          return name.view();
        };
    return new Names(
        "DynamicCompositeType(" + String.join(",", aliases) + ")",
        () -> endingIn.apply(Composite.EXACT),
        () -> endingIn.apply(dice.between(-1, 1)));
  }

  ByteBuffer name() {
    return names.get().toBuffer();
  }

  /** A range whose bounds are in the order of traversal. */
  SliceRange range(boolean reversed, int count) {
    Bytes a = bounds.get();
    Bytes b = bounds.get();
    boolean swap = (DataType.named(comparator).compare(a, b) > 0) != reversed;
    return new SliceRange((swap ? b : a).toBuffer(), (swap ? a : b).toBuffer(), reversed, count);
  }

  private static ScalarType scalar(Dice dice) {
    return dice.pick(List.copyOf(SAMPLES.keySet()));
  }

  private static Bytes sample(ScalarType type, Dice dice) {
    return type.parse(dice.pick(SAMPLES.get(type)));
  }
}
