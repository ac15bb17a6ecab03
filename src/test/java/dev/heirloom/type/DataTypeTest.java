package dev.heirloom.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Cassandra 2.2's own answers, oddities included. */
class DataTypeTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DateType                                | 0 1 -1
          TimestampType                           | -1 0 1
          DoubleType                              | -Infinity -0.0 0.0 Infinity NaN
          UTF8Type                                | a z é ﬁ 😀
          LongType(reversed)                      | 2 1 -1
          DecimalType                             | -1E+2000000000 -1.5 0 1E-2000000000 9.99 1E+1
          InetAddressType                         | ::1 10.0.0.1 fe80::1 255.0.0.1
          CompositeType(UTF8Type,UTF8Type)        | a:_ a a:b a:! b
          DynamicCompositeType(z=>AsciiType,A=>BytesType(reversed=true),b=>UTF8Type) | z@x LongType@1 A@02 A@01 b@a
          """)
  void sorts(String spelling, String ascending) {
    DataType type = DataType.named(spelling);
    List<Bytes> values = Stream.of(ascending.split(" ")).map(type::parse).toList();

    assertThat(values).isSortedAccordingTo(type);
    assertThat(values.stream().map(type::key)).isSorted().doesNotHaveDuplicates();
  }

  @ParameterizedTest
  @CsvSource({
    "IntegerType, 01, 0001",
    "IntegerType, ff, ffff",
    "BooleanType, 01, ff",
    "DecimalType, 000000010a, 0000000264",
    "FloatType, 7fc00000, ffc00001"
  })
  void differentBytesCanNameOneColumn(String type, String one, String other) {
    assertThat(DataType.named(type).compare(Bytes.ofHex(one), Bytes.ofHex(other))).isZero();
  }

  @ParameterizedTest
  @CsvSource({
    "c080, true",
    "eda080, true",
    "f7bfbfbf, true",
    "e04180, true",
    "c3, false",
    "80, false",
    "c181, false",
    "e08080, false",
    "f8808080, false"
  })
  void utf8IsAsLaxAsInCassandra(String hex, boolean accepted) {
    assertThat(ScalarType.UTF8.accepts(Bytes.ofHex(hex))).isEqualTo(accepted);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LongType                               | 00               | Expected 8 or 0 byte long (1)
          ShortType                              | ''               | Expected 2 bytes
          DecimalType                            | 00000001         | at least 5 bytes
          CompositeType(UTF8Type,UTF8Type)       | 0001610100016200 | Invalid bytes remaining after an end-of-component at component0
          CompositeType(UTF8Type)                | 0001610000016200 | Too many bytes
          CompositeType(UTF8Type)                | 000261           | Not enough bytes to read value of component 0
          ReversedType(CompositeType(LongType))  | 00016100         | Expected 8 or 0 byte long
          DynamicCompositeType(i=>IntegerType)   | 804900010100     | Cannot find comparator for component 0
          """)
  void refusesBytes(String type, String hex, String message) {
    assertThatThrownBy(() -> DataType.named(type).validate(Bytes.ofHex(hex)))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          TimestampType                    | 2012-01-01T00:00:00Z       | 000001349690d000
          TimestampType                    | 2012-01-01 01:00+0100      | 000001349690d000
          TimestampType                    | 2012-01-01 00:00:00.25 UTC | 000001349690d019
          TimestampType                    | 2012-01-01 00:00:00.250000Z | 000001349690d0fa
          TimestampType                    | 2012-01-01 01:00 Europe/Paris | 000001349690d000
          SimpleDateType                   | 1970-01-02                 | 80000001
          TimeType                         | 00:00:01.5                 | 0000000059682f00
          BooleanType                      | TRUE                       | 01
          CompositeType(UTF8Type,UTF8Type) | a\\:b:_!                   | 0003613a620000015f00
          """)
  void readsText(String type, String text, String hex) {
    assertThat(DataType.named(type).parse(text)).isEqualTo(Bytes.ofHex(hex));
  }

  @ParameterizedTest
  @CsvSource({
    "InetAddressType, localhost", "InetAddressType, 1.2.3", "InetAddressType, a:b",
    "TimestampType, 2012-02-30", "TimeUUIDType, now", "UUIDType, 1-1-1-1-1",
    "BytesType, abc", "Int32Type, 2147483648", "AsciiType, é"
  })
  void refusesText(String type, String text) {
    assertThatThrownBy(() -> DataType.named(type).parse(text))
        .isInstanceOf(InvalidValueException.class);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          java.lang.Runtime                                | Unable to find abstract-type class 'java.lang.Runtime'
          CompositeType(UTF8Type                           | Syntax error
          CompositeType()                                  | empty parameter list
          DynamicCompositeType(ab=>UTF8Type)               | an alias of one character
          DynamicCompositeType(c=>CompositeType(UTF8Type)) | cannot be a component
          """)
  void refusesTypes(String spelling, String message) {
    assertThatThrownBy(() -> DataType.named(spelling)).hasMessageContaining(message);
  }

  @Test
  void describesAliasesInCassandrasOrder() {
    assertThat(
            DataType.named("DynamicCompositeType(l=>LongType,s=>UTF8Type)")
                .toString()
                .replace(DataType.PACKAGE, ""))
        .isEqualTo("DynamicCompositeType(s=>UTF8Type,l=>LongType)");
  }

  @Test
  void refusesEndlessNumbers() {
    assertThatThrownBy(() -> ScalarType.INTEGER.parse("9".repeat(100_001)))
        .hasMessageContaining("digits at most");
  }

  @Test
  void refusesDeepNesting() {
    assertThatThrownBy(() -> DataType.named("ReversedType(".repeat(100_000)))
        .hasMessageContaining("nested");
  }

  @Test
  void ignoresReversalAfterAComposite() {
    assertThat(DataType.named("CompositeType(LongType)(reversed=true)"))
        .isEqualTo(CompositeType.of(ScalarType.LONG));
  }
}
