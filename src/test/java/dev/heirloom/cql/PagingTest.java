package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The pages of a query, put together, are its answer. */
class PagingTest extends EngineTestBase {
  private static final int MEBIBYTE = 1 << 20;

  private record Fetched(List<String> rows, Bytes state) {}

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void everyKindOfQueryGivesTheSameRowsInPages(long seed) {
    RandomCql random = new RandomCql(seed * 7_919);
    random.schema().forEach(this::run);
    int pages = 0;
    for (int round = 0; round < 4; round++) {
      Stream.generate(random::write)
          .limit(40)
          .forEach(write -> engine.execute(write.text(), CALLER, write.arguments(), AT_ONE));
      for (RandomCql.Call query : random.queries()) {
        List<String> whole = fetch(query, 0, null).rows();
        for (int size : List.of(1, 2, 3, 100)) {
          List<List<String>> paged = pages(query, size);
          assertThat(paged.stream().flatMap(List::stream))
              .as("%s by %d", query, size)
              .isEqualTo(whole);
          assertThat(paged.subList(0, paged.size() - 1)).allMatch(page -> page.size() == size);
          pages += paged.size();
        }
      }
    }
    assertThat(pages).isGreaterThan(1_000);
  }

  @Test
  void aStateOutlastsARestartAndTheRowThatItNames() throws IOException {
    run(
        "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))",
        "UPDATE t SET v = 0 WHERE k = 1 AND c IN (1, 2, 3, 4)");
    RandomCql.Call query = call("SELECT c FROM t LIMIT 3");
    RandomCql.Call view =
        call("SELECT column_name FROM system.schema_columns WHERE keyspace_name = 'ks'");
    Bytes state = fetch(query, 2, null).state();
    Bytes inView = fetch(view, 2, null).state();

    run("DELETE FROM t WHERE k = 1 AND c = 2");
    restart();

    assertThat(fetch(query, 2, state)).isEqualTo(new Fetched(List.of("3"), null));
    assertThat(fetch(view, 2, inView)).isEqualTo(new Fetched(List.of("'v'"), null));
  }

  @Test
  void aStateCannotLeadOutsideItsQuery() {
    run(
        "CREATE TABLE t (k int, c int, v int, PRIMARY KEY (k, c))",
        "CREATE TABLE u (k int, c int, v int, PRIMARY KEY (k, c))",
        "UPDATE t SET v = 0 WHERE k IN (1, 2) AND c IN (1, 2, 3, 4)");
    Bytes state = fetch(call("SELECT c FROM t WHERE k = 1"), 1, null).state();

    assertThat(fetch(call("SELECT c FROM t WHERE k = 1 AND c > 3"), 9, state).rows())
        .containsExactly("4");
    for (String other : List.of("t WHERE k = 2", "t WHERE token(k) > token(1)", "u WHERE k = 1")) {
      assertThat(refusalOf(() -> fetch(call("SELECT c FROM " + other), 9, state)))
          .hasMessageContaining("paging state");
    }
  }

  @Test
  void aDamagedStateIsRefusedOrGivesRowsOfTheQuery() {
    RandomCql generator = new RandomCql(5);
    generator.schema().forEach(this::run);
    Stream.generate(generator::write)
        .limit(100)
        .forEach(write -> engine.execute(write.text(), CALLER, write.arguments(), AT_ONE));
    Random random = new Random(1);
    int refused = 0;
    for (RandomCql.Call query : generator.queries()) {
      Bytes state = fetch(query, 1, null).state();
      List<String> whole = fetch(query, 0, null).rows();
      for (int i = 0; state != null && i < 40; i++) {
        byte[] damaged =
            Arrays.copyOf(state.toArray(), i % 4 == 0 ? 1 + random.nextInt(70) : state.length());
        damaged[random.nextInt(damaged.length)] ^= (byte) (1 << random.nextInt(8));
        try {
          List<String> rows = fetch(query, 2, Bytes.wrap(damaged)).rows();
          assertThat(query.text().contains("LIMIT") || whole.containsAll(rows))
              .as("%s", query)
              .isTrue();
        } catch (RequestException e) {
          assertThat(e).hasMessageContaining("paging state");
          refused++;
        }
      }
    }
    assertThat(refused).isGreaterThan(100);
  }

  @Test
  void largeRowsEndAPageEarlyAndAreMergedInOrder() {
    run("CREATE TABLE t (k int, c int, v blob, PRIMARY KEY (k, c))");
    for (int c = 0; c < 24; c++) {
      List<Bytes> values =
          List.of(Bytes.ofInt(c * 5 % 12), Bytes.ofInt(c), Bytes.wrap(new byte[MEBIBYTE]));
      engine.execute(
          "INSERT INTO t (k, c, v) VALUES (?, ?, ?)", CALLER, Arguments.of(values), AT_ONE);
    }
    String query =
        "SELECT c, v FROM t WHERE k IN (0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11) ORDER BY c";

    List<List<String>> pages = pages(call(query), 5_000);

    assertThat(pages).hasSizeGreaterThan(2).allMatch(page -> page.size() <= 9);
    assertThat(
            pages.stream()
                .flatMap(List::stream)
                .map(row -> Integer.parseInt(row.substring(0, row.indexOf(' ')))))
        .isEqualTo(IntStream.range(0, 24).boxed().toList());
  }

  private static RandomCql.Call call(String text) {
    return new RandomCql.Call(text, Arguments.NONE);
  }

  private List<List<String>> pages(RandomCql.Call query, int size) {
    List<List<String>> pages = new ArrayList<>();
    Bytes state = null;
    do {
      Fetched page = fetch(query, size, state);
      pages.add(page.rows());
      state = page.state();
    } while (state != null && pages.size() < 1_000);
    return pages;
  }

  private Fetched fetch(RandomCql.Call query, int size, Bytes state) {
    QueryOptions options =
        new QueryOptions(Consistency.ONE, Consistency.SERIAL, OptionalLong.empty(), size, state);
    Result.Rows page =
        (Result.Rows) engine.execute(query.text(), CALLER, query.arguments(), options);
    return new Fetched(rows(page), page.pagingState().get());
  }
}
