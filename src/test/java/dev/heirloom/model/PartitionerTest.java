package dev.heirloom.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.type.Bytes;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class PartitionerTest {
  @ParameterizedTest
  @CsvSource({
    "MURMUR3, 61, -8839064797231613815",
    "MURMUR3, 80, -5284281814142962636",
    "MURMUR3, c3a9, 5461403030378599040",
    "MURMUR3, '', -9223372036854775808",
    "RANDOM, 80, 152560766125070040330893099817609554657",
    "RANDOM, '', -1",
    "BYTE_ORDERED, 00ff, 00ff",
    "ORDER_PRESERVING, 61c3a9, aé",
    "ORDER_PRESERVING, 61ff, 61ff"
  })
  void givesCassandrasTokens(Partitioner partitioner, String key, String text) {
    Token token = partitioner.tokenOf(Bytes.ofHex(key));

    assertThat(partitioner.format(token)).isEqualTo(text);
    assertThat(partitioner.parse(text)).isEqualTo(token);
  }

  @ParameterizedTest
  @CsvSource({
    "MURMUR3, 9223372036854775808",
    "RANDOM, 170141183460469231731687303715884105729",
    "BYTE_ORDERED, zz"
  })
  void refusesTokensOffTheRing(Partitioner partitioner, String text) {
    assertThatThrownBy(() -> partitioner.parse(text)).hasMessageContaining("is not a token");
  }

  @Test
  void textsSortByTheirUtf16() {
    Stream<Token> tokens =
        Stream.of("a", "ab", "é", "\ud83d\ude00", "\uffee")
            .map(key -> Partitioner.ORDER_PRESERVING.tokenOf(Bytes.ofUtf8(key)));

    assertThat(tokens).isSorted();
  }

  @ParameterizedTest
  @EnumSource
  void bordersRiseAndSurviveTheirTextAndValueForms(Partitioner partitioner) {
    List<Token> borders = IntStream.range(0, 64).mapToObj(i -> partitioner.border(i, 64)).toList();

    assertThat(borders).isSorted().doesNotHaveDuplicates();
    for (Token border : borders) {
      assertThat(partitioner.parse(partitioner.format(border))).isEqualTo(border);
      assertThat(partitioner.fromValue(partitioner.toValue(border))).isEqualTo(border);
    }
  }
}
