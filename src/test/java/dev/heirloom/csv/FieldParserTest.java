package dev.heirloom.csv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.client.Values;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          LongType       | 12.0                      |             | 12
          LongType       | 1,234,567                 |             | 1234567
          LongType       | 1,234                     | .           | 1234
          LongType       | 1.234                     | ,           | 1234
          DoubleType     | 1,234.5                   |             | 1234.5
          DoubleType     | 1 234,5                   | ,           | 1234.5
          DoubleType     | -inf                      |             | -Infinity
          FloatType      | 3.4028235E38              |             | 3.4028235E38
          DecimalType    | 1.234,50                  | ,           | 1234.50
          BooleanType    | TRUE                      |             | true
          BooleanType    | 0                         |             | false
          BooleanType    | Yes                       |             | true
          DoubleType     | \u221217.25\u00a0         |             | -17.25
          TimeType       | 9:30\u202fPM              |             | 21:30
          SimpleDateType | 1/2/85                    | MM/dd/yy    | 1985-01-02
          SimpleDateType | 850102                    | yyMMdd      | 1985-01-02
          TimeType       | 9:30                      |             | 09:30
          TimeType       | 9:30:15 pm                |             | 21:30:15
          SimpleDateType | 31/01/2024                |             | 2024-01-31
          SimpleDateType | 1/31/2024                 |             | 2024-01-31
          SimpleDateType | 01.02.2024                |             | 2024-02-01
          SimpleDateType | Jan 31, 2024              |             | 2024-01-31
          SimpleDateType | 01/02/2024                | dd/MM/yyyy  | 2024-02-01
          SimpleDateType | 1/2/24                    | MM/dd/yy    | 2024-01-02
          SimpleDateType | 20240131                  | yyyyMMdd    | 2024-01-31
          TimestampType  | 2024-01-31                |             | 2024-01-31T00:00:00Z
          TimestampType  | 2024-01-31T10:30:00+05:30 |             | 2024-01-31T05:00:00Z
          TimestampType  | 2024-01-31 10:30:01.5-0100|             | 2024-01-31T11:30:01.500Z
          TimestampType  | 2024-01-31 10:30:00 UTC   |             | 2024-01-31T10:30:00Z
          TimestampType  | 1/31/2024 10:30 PM        |             | 2024-01-31T22:30:00Z
          TimestampType  | 01/02/2024 14:30          | dd/MM/yyyy  | 2024-02-01T14:30:00Z
          TimestampType  | 01/02/2024 14h30          | dd/MM/yyyy HH'h'mm | 2024-02-01T14:30:00Z
          TimestampType  | 1706697000000             |             | 2024-01-31T10:30:00Z
          TimestampType  | 1706697000                | seconds     | 2024-01-31T10:30:00Z
          """)
  void reads(String type, String text, String option, String expected) throws CsvException {
    assertThat(read(type, text, format(option))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          DoubleType     | 12,5                        |            | decimal comma
          DoubleType     | 1,234                       |            | decimal comma
          DoubleType     | 1.5                         | ,          | has a point
          DoubleType     | 12,5                        | .          | not a number
          DoubleType     | 1d                          |            | not a number
          FloatType      | 1e39                        |            | too large
          LongType       | 1.000                       |            | decimal comma
          LongType       | 1.5                         |            | not a whole number
          LongType       | 1.23457E+11                 |            | may have been rounded
          Int32Type      | 3000000000                  |            | not a valid Int32Type
          SimpleDateType | 01/02/2024                  |            | ambiguous date
          SimpleDateType | 01/31/2024                  | dd/MM/yyyy | not a date
          SimpleDateType | 2023-02-29                  |            | not a date
          SimpleDateType | 2024-01-31 10:30            |            | time of day
          TimestampType  | 45322                       |            | ambiguous date
          TimestampType  | 1706697000                  |            | ambiguous date
          TimestampType  | 202401311030                |            | ambiguous date
          TimestampType  | 1706697000000000            |            | ambiguous date
          TimestampType  | 2024                        |            | ambiguous date
          TimestampType  | 1/2/2024 10                 | d/M/yyyy mm | not a date
          TimestampType  | now                         |            | not a date
          TimestampType  | 1/2/2024 10:30              | d/M/yyyy hh:mm | not a date
          TimestampType  | 2024-01-31T10:30:00.123456Z |            | finer than the millisecond
          """)
  void refuses(String type, String text, String option, String cause) {
    assertThatThrownBy(() -> read(type, text, format(option)))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContainingAll(text, cause);
  }

  @Test
  void aTimeWithoutAZoneIsInTheGivenOne() throws CsvException {
    CsvFormat format = new CsvFormat().timeZone(ZoneId.of("America/New_York"));
    assertThat(read("TimestampType", "2024-07-01 12:00", format))
        .hasToString("2024-07-01T16:00:00Z");
    assertThatThrownBy(() -> read("TimestampType", "2024-11-03 01:30", format))
        .hasMessageContaining("came twice");
    assertThatThrownBy(() -> read("TimestampType", "2024-03-10 02:30", format))
        .hasMessageContaining("never came");
    assertThat(read("TimestampType", "2024-11-03 01:30-05:00", format))
        .hasToString("2024-11-03T06:30:00Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"DD/mm/yyyy", "DD/MM/YYYY", "dd/mm/yyyy", "%d/%m/%Y", "ms"})
  void aPatternWithTheWrongLettersIsRefused(String pattern) {
    assertThatThrownBy(() -> new FieldParser(new CsvFormat().dateFormat(pattern)))
        .hasMessageContainingAll(pattern, "M for the month");
  }

  @Test
  void anyTextIsAValidValueOrAClearError() throws CsvException {
    List<String> pieces =
        List.of(
            "-",
            "+",
            ".",
            ",",
            "/",
            ":",
            " ",
            "T",
            "Z",
            "E",
            "0",
            "1",
            "12",
            "999999999",
            "2024-01-31");
    FieldParser parser = new FieldParser(new CsvFormat());
    Random random = new Random(Long.getLong("fuzz.seed", 1));
    for (int round = 0; round < 100 * Integer.getInteger("fuzz.rounds", 200); round++) {
      DataType type = ScalarType.values()[random.nextInt(ScalarType.values().length)];
      String text =
          String.join(
              "", random.ints(random.nextInt(7), 0, pieces.size()).mapToObj(pieces::get).toList());
      try {
        assertThat(type.accepts(parser.parse(type, text))).isTrue();
      } catch (InvalidValueException e) {
        assertThat(e.getMessage()).isNotBlank().doesNotContain("java.");
      }
    }
  }

  private static CsvFormat format(String option) {
    boolean isMark = option != null && option.length() == 1;
    return isMark
        ? new CsvFormat().decimalMark(option.charAt(0))
        : new CsvFormat().dateFormat(option);
  }

  private static Object read(String typeName, String text, CsvFormat format) throws CsvException {
    DataType type = DataType.named(typeName);
    return Values.decode(type, new FieldParser(format).parse(type, text));
  }
}
