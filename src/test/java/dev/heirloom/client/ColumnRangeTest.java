package dev.heirloom.client;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.WriteBatch;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/** Checks ranges against their meaning, which is stated here without end-of-component bytes. */
class ColumnRangeTest {
  private static final List<String> COMPARATORS =
      List.of(
          "UTF8Type",
          "ReversedType(UTF8Type)",
          "CompositeType(UTF8Type,UTF8Type)",
          "CompositeType(UTF8Type,ReversedType(UTF8Type))",
          "CompositeType(ReversedType(UTF8Type),UTF8Type)",
          "DynamicCompositeType(s=>UTF8Type)",
          "DynamicCompositeType(s=>ReversedType(UTF8Type))");
  private static final String LAST = Character.toString(Character.MAX_CODE_POINT);
  private static final List<String> WORDS =
      List.of("a", "ab", "a" + LAST, "a" + LAST + "b", "b", "¿", "¿a", "À", LAST, LAST + "a");
  private static final int QUERIES = 60;

  private final Random random = new Random(1);

  @Test
  void rangesMeanWhatTheySayOnHeirloom() {
    try (TestServer server = new TestServer()) {
      COMPARATORS.forEach(comparator -> check(server.client(), comparator));
      check(server.client(), "ReversedType(CompositeType(UTF8Type,ReversedType(UTF8Type)))");
    }
  }

  @Test
  void rangesMeanWhatTheySayOnCassandra() {
    RealCassandra node = RealCassandra.shared(Release.V2_2);
    try (HeirloomClient client = HeirloomClient.connect(node.host(), node.thriftPort())) {
      TestServer.enterNewKeyspace(client, "ColumnRanges");
      COMPARATORS.forEach(comparator -> check(client, comparator));
    }
  }

  private void check(HeirloomClient client, String comparator) {
    String name = "F" + random.nextInt(1_000_000);
    ColumnFamily family =
        TestServer.create(
            client, new CfDef(client.settings().keyspace(), name).setComparator_type(comparator));
    DataType type = family.definition().comparator();
    Row row = family.row("01");
    WriteBatch batch = new WriteBatch(family.definition());
    List<List<String>> names = names(type);
    names.forEach(
        each -> batch.add(new Address(row.key(), null, encode(type, each)), Bytes.EMPTY, 1, 0));
    batch.send(client);

    for (int i = 0; i < QUERIES; i++) {
      List<String> stem = names.get(random.nextInt(names.size()));
      expect(row, ColumnRange.prefix(encode(type, stem)), names, each -> isUnder(each, stem));
      expect(
          row, ColumnRange.startingWith(encode(type, stem)), names, each -> startsLike(each, stem));
      checkBetween(row, names);
    }
  }

  private void checkBetween(Row row, List<List<String>> names) {
    int low = random.nextInt(names.size());
    List<String> first = names.get(low);
    List<String> last = names.get(random.nextInt(low, names.size()));
    boolean withFirst = random.nextBoolean();
    boolean withLast = random.nextBoolean();
    Bytes from = encode(row.nameType(), first);
    Bytes to = encode(row.nameType(), last);
    ColumnRange start = withFirst ? ColumnRange.all().from(from) : ColumnRange.all().after(from);
    expect(
        row,
        withLast ? start.to(to) : start.before(to),
        names,
        name ->
            (isUnder(name, first) ? withFirst : names.indexOf(name) > low)
                && (isUnder(name, last) ? withLast : names.indexOf(name) < names.indexOf(last)));
  }

  private void expect(
      Row row, ColumnRange range, List<List<String>> names, Predicate<List<String>> isInRange) {
    List<List<String>> expected = new ArrayList<>(names.stream().filter(isInRange).toList());
    Slice slice = row.slice(range).pageSize(random.nextInt(1, 30));
    if (random.nextBoolean()) {
      slice = slice.reversed();
      Collections.reverse(expected);
    }
    int limit = random.nextBoolean() ? random.nextInt(8) : Integer.MAX_VALUE;
    assertThat(slice.limit(limit).stream().map(Cell::nameParts).toList())
        .as("%s from %s to %s", row.nameType(), slice.start(), slice.finish())
        .isEqualTo(expected.stream().limit(limit).toList());
  }

  /** Names of one and of two parts, in stored order. */
  private static List<List<String>> names(DataType type) {
    List<List<String>> names = new ArrayList<>();
    for (String word : WORDS) {
      names.add(List.of(word));
      if (type.toString().contains("Composite")) {
        WORDS.forEach(second -> names.add(List.of(word, second)));
      }
    }
    names.sort((a, b) -> type.compare(encode(type, a), encode(type, b)));
    return names;
  }

  private static Bytes encode(DataType type, List<String> name) {
    String alias = type.toString().contains("Dynamic") ? "s@" : "";
    return Values.encodeParts(type, name.stream().map(part -> alias + part).toArray());
  }

  private static boolean isUnder(List<String> name, List<String> prefix) {
    return Collections.indexOfSubList(name, prefix) == 0;
  }

  private static boolean startsLike(List<String> name, List<String> stem) {
    int last = stem.size() - 1;
    return name.size() > last
        && isUnder(name, stem.subList(0, last))
        && name.get(last).startsWith(stem.get(last));
  }
}
