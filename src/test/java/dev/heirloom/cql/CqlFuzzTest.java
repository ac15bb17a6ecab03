package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cql.parse.CqlParser;
import dev.heirloom.model.RequestException;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.thrift.InvalidRequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.thrift.TException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Sends damaged copies of the transcripts' statements, each against the tables it was written for.
 * For a longer run, set the system properties {@code fuzz.copies} and {@code fuzz.seed}.
 */
class CqlFuzzTest extends CqlTestBase {
  private static final int COPIES = Integer.getInteger("fuzz.copies", 10);
  private static final Pattern PIECE = Pattern.compile("'[^']*'|-?\\w+|\\S");
  private static final List<String> ODDITIES =
      List.of(
          "null",
          "?",
          ":x",
          "''",
          "0x",
          "0x00",
          "-1",
          "0",
          "1e999999999",
          "NaN",
          "-9223372036854775808",
          "99999999999999999999",
          "[]",
          "{}",
          "()",
          "(null)",
          "[null]",
          "'",
          "\"",
          "$$",
          "/*",
          "--",
          "\0",
          "\uD83D\uDE00",
          "now()",
          "token(?)",
          "'CompositeType(Int32Type,UTF8Type)'",
          "'ReversedType(ListType(Int32Type))'",
          "'DynamicCompositeType(a=>UTF8Type)'",
          "'ColumnToCollectionType()'",
          "'TupleType()'",
          "'ListType(CounterColumnType)'",
          "EXPLAIN",
          "ALLOW FILTERING");

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));

  @ParameterizedTest
  @MethodSource("dev.heirloom.cql.TranscriptsTest#transcripts")
  void answersOrGivesInvalidRequestException(String name) throws Exception {
    List<String> lines = Transcript.commands(name);
    List<String> vocabulary = lines.stream().flatMap(line -> pieces(line).stream()).toList();
    Transcript original = new Transcript(cql, "cql_" + name, false);
    int answered = 0;
    for (String line : lines) {
      if (!line.startsWith("bind")) {
        original.answer(line);
      }
      for (int i = 0; i < COPIES; i++) {
        answered += isAnswered(damaged(line.replaceFirst("^prepare ", ""), vocabulary)) ? 1 : 0;
      }
    }
    assertThat(answered).as("copies that got past the checks").isPositive();
  }

  @ParameterizedTest
  @MethodSource("dev.heirloom.cql.TranscriptsTest#transcripts")
  void theParserRefusesDamagedCharactersWithAReason(String name) throws IOException {
    for (String line : Transcript.commands(name)) {
      for (int i = 0; i < COPIES; i++) {
        StringBuilder text = new StringBuilder(line);
        int at = random.nextInt(text.length());
        char junk = (char) random.nextInt(random.nextInt(4) == 0 ? 0x10000 : 0x80);
        text.replace(at, at + pick(List.of(0, 1, 5, text.length())), String.valueOf(junk));
        try {
          CqlParser.parse(text.toString(), "ks");
        } catch (RequestException e) {
          assertThat(e.kind()).isIn(RequestException.Kind.INVALID, RequestException.Kind.SYNTAX);
          assertThat(e.getMessage()).isNotBlank();
        }
      }
    }
  }

  private boolean isAnswered(String statement) {
    try {
      CqlPreparedResult prepared = cql.prepare(statement);
      cql.execute(prepared.itemId, prepared.variable_types.stream().map(this::valueFor).toList());
      return true;
    } catch (InvalidRequestException e) {
      return false;
    } catch (TException e) {
      throw new AssertionError(statement, e);
    }
  }

  private String damaged(String statement, List<String> vocabulary) {
    List<String> pieces = new ArrayList<>(pieces(statement));
    do {
      int at = random.nextInt(pieces.size());
      switch (random.nextInt(8)) {
        case 0 -> pieces.set(at, "");
        case 1 -> pieces.add(at, pick(vocabulary));
        case 2 -> Collections.swap(pieces, at, random.nextInt(pieces.size()));
        case 3 -> pieces.subList(at + 1, pieces.size()).clear();
        case 4, 5 -> pieces.set(at, pick(ODDITIES));
        default -> pieces.set(at, similarTo(pieces.get(at), vocabulary));
      }
    } while (random.nextInt(3) == 0);
    return String.join(" ", pieces).replaceAll("([<>!+]) =", "$1=");
  }

  /** A name for a name and a number for a number, which the parser lets through to the planner. */
  private String similarTo(String piece, List<String> vocabulary) {
    int kind = piece.isEmpty() ? -1 : Character.getType(piece.charAt(0));
    List<String> similar =
        vocabulary.stream().filter(each -> Character.getType(each.charAt(0)) == kind).toList();
    return pick(similar.isEmpty() ? vocabulary : similar);
  }

  /** Random bytes, most of which suit the type, or few statements with markers would run. */
  private Bytes valueFor(String typeName) {
    return Stream.generate(this::value)
        .limit(random.nextInt(8) == 0 ? 0 : 20)
        .filter(DataType.named(typeName)::accepts)
        .findFirst()
        .orElseGet(this::value);
  }

  private Bytes value() {
    byte[] bytes = new byte[pick(List.of(0, 1, 4, 4, 4, 8, 12, 16))];
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (int) pick(List.of(0, 0, 0, 0, 1, 4, 0xff));
    }
    return Bytes.wrap(bytes);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<String> pieces(String statement) {
    return PIECE.matcher(statement).results().map(piece -> piece.group()).toList();
  }
}
