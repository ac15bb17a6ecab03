package dev.heirloom.shell.classic;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.shell.ShellTestBase;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlicesTest extends ShellTestBase {
  private static final Pattern NAME = Pattern.compile("(?:name=|counter=|RowKey: )([^,\n]*)");

  @BeforeAll
  void createFamilies() {
    shell.cli(
        """
        create keyspace Slices; use Slices;
        create column family C with comparator = 'CompositeType(UTF8Type,UTF8Type,UTF8Type)';
        create column family R with comparator = 'CompositeType(LongType(reversed=true),UTF8Type)';
        create column family S with column_type = Super and comparator = UTF8Type
          and subcomparator = 'CompositeType(UTF8Type,LongType)'
          and default_validation_class = CounterColumnType;
        create column family Wide with comparator = LongType;
        create column family Tall with comparator = UTF8Type and key_validation_class = LongType
          and column_metadata = [{column_name: n, validation_class: LongType, index_type: KEYS}];
        incr S[00][a]['x:1']; incr S[00][a]['x:2']; incr S[00][a]['y:1']; incr S[00][b]['z:1'];
        """
            + set("C", "US:CA,US:CA:San Jose,US:CA:Santa Ana,US:CAL:x,US:WV:a,US:WY:b,UY:x:y")
            + set("R", "1:a,2:a,2:b,3:a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          C[00] prefix 'US:CA'                          | US:CA,US:CA:San Jose,US:CA:Santa Ana
          C[00] prefix 'US:CA' reversed limit 2         | US:CA:Santa Ana,US:CA:San Jose
          C[00] prefix 'US:CA' limit 1 reversed         | US:CA:Santa Ana
          C[00] prefix 'FR'                             | ""
          C[00] from 'US:WV' to 'US:WY'                 | US:WV:a,US:WY:b
          C[00] from 'US:WV' to 'US:WY' reversed        | US:WY:b,US:WV:a
          C[00] from 'US:WY'                            | US:WY:b,UY:x:y
          C[00] to 'US:CA:San Jose'                     | US:CA,US:CA:San Jose
          C[00] starting 'US:CA:San '                   | US:CA:San Jose
          C[00] STARTING 'US:W' REVERSED                | US:WY:b,US:WV:a
          C[00] reversed limit 1                        | UY:x:y
          R[00] prefix 2                                | 2:a,2:b
          R[00] from 3 to 2                             | 3:a,2:a,2:b
          S[00][a] prefix x                             | x:1,x:2
          """)
  void getAndCountTakeBounds(String slice, String expected) {
    List<String> names = names("get " + slice + ";");

    assertThat(String.join(",", names)).isEqualTo(expected);
    assertThat(shell.cli("count " + slice + ";")).isEqualTo(names.size() + " cells\n");
  }

  @Test
  void boundsThatCannotWorkAreExplained() {
    assertThat(shell.cliFailure("get C[00] from 'US:WY' to 'US:CA';")).contains("is stored after");
    assertThat(shell.cliFailure("get R[00] starting 2;")).contains("Only text and blobs");
    assertThat(shell.cliFailure("count C[00]['US'];")).contains("C[KEY] prefix NAME");
    String assumed = "create column family B; assume B comparator as 'CompositeType(UTF8Type)';";
    assertThat(shell.cliFailure(assumed + "get B[00] prefix a;")).contains("only assumed");
  }

  @Test
  void wideRowsArePaged() {
    List<String> all = numbers(1_100);
    shell.cli(set("Wide", String.join(",", all)));

    assertThat(names("get Wide[00];")).isEqualTo(all);
    assertThat(names("list Wide columns 1050;")).hasSize(1 + 1_050).endsWith("1049");
    assertThat(names("list Wide columns 101 reversed;")).startsWith("00", "1099").endsWith("999");
  }

  @Test
  void manyRowsArePaged() {
    List<String> keys = numbers(201);
    shell.cli(keys.stream().map(key -> "set Tall[" + key + "][n] = 1;").collect(joining()));

    List<String> listed = keys("list Tall limit 1000;");

    assertThat(listed).containsExactlyInAnyOrderElementsOf(keys);
    assertThat(keys("list Tall;")).isEqualTo(listed.subList(0, 100));
    assertThat(keys("list Tall[%s:%s] limit 500;".formatted(listed.get(50), listed.get(149))))
        .isEqualTo(listed.subList(50, 150));
    assertThat(keys("get Tall where n = 1 limit 150;")).isEqualTo(listed.subList(0, 150));
    assertThat(shell.cli("get Tall where n = 1;")).contains("100 Rows", "More rows may match");
  }

  private List<String> keys(String statement) {
    return names(statement).stream().filter(name -> !name.equals("n")).toList();
  }

  private List<String> names(String statement) {
    return NAME.matcher(shell.cli(statement)).results().map(match -> match.group(1)).toList();
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(Integer::toString).toList();
  }

  private static String set(String family, String names) {
    return names.replaceAll("([^,]+),?", "set " + family + "[00]['$1'] = '';\n");
  }
}
