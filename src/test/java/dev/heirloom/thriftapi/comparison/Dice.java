package dev.heirloom.thriftapi.comparison;

import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The seeded choices of one case. */
final class Dice {
  private final SplittableRandom random;

  Dice(long seed) {
    random = new SplittableRandom(seed);
  }

  int between(int low, int high) {
    return random.nextInt(low, high + 1);
  }

  long anyLong() {
    return random.nextLong();
  }

  boolean percent(int chance) {
    return random.nextInt(100) < chance;
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  @SafeVarargs
  final <T> T of(T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  <T> List<T> some(int fewest, int most, Supplier<T> make) {
    return Stream.generate(make).limit(between(fewest, most)).toList();
  }
}
