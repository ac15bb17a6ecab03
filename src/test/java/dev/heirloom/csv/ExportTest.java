package dev.heirloom.csv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.WriteBatch;
import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.Progress;
import dev.heirloom.client.Row;
import dev.heirloom.client.TestServer;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Values;
import java.io.IOException;
import java.io.StringWriter;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ExportTest extends CsvTestBase {
  private static final List<String> HAZARDS =
      List.of(
          "=", "+", "-", "@", "'", "0x", "1", " ", "\t", "\r", "\n", "\"", ",", ";", "#", "\ufeff",
          "\u2003", "😀");

  private final Random random = new Random(Long.getLong("fuzz.seed", 1));
  private final Values values = new Values(random);

  Stream<DataType> types() {
    return Stream.concat(
        EnumSet.complementOf(EnumSet.of(ScalarType.COUNTER)).stream(),
        Stream.generate(values::anyType).limit(Integer.getInteger("fuzz.rounds", 200) / 10));
  }

  @ParameterizedTest
  @MethodSource("types")
  void everyTypeLoadsBackToTheSameBytes(DataType type) throws IOException {
    ColumnFamily family = server.family(type, type, type);
    WriteBatch batch = new WriteBatch(family.definition());
    for (int i = 0; i < 60; i++) {
      batch.add(new Address(name(type), null, name(type)), values.of(type), i, 0);
    }
    batch.send(server.client());
    assertLoadsBack(family);
  }

  @Test
  void anyTextLoadsBack() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "UTF8Type");
    WriteBatch batch = new WriteBatch(family.definition());
    for (int i = 0; i < 2_000; i++) {
      batch.add(new Address(hazard(), null, hazard()), hazard(), i, 0);
    }
    Address likeTheHeader = new Address(Bytes.ofUtf8("key"), null, Bytes.ofUtf8("name"));
    batch.add(likeTheHeader, Bytes.ofUtf8("value"), 0, 0);
    batch.send(server.client());
    assertLoadsBack(family);
  }

  @Test
  void superCountersLoadBack() throws IOException {
    ColumnFamily family = server.superFamily("LongType", "CounterColumnType");
    family.row("k").superColumn("=a").add(1, Long.MIN_VALUE);
    family.row("k").superColumn("b").add(2, 0);
    assertThat(export(family))
        .isEqualTo("key,super,name,value\nk,'=a,1,-9223372036854775808\nk,b,2,0\n");
    assertLoadsBack(family);
  }

  @Test
  void formulasStayText() throws IOException {
    ColumnFamily family = server.family("LongType", "UTF8Type");
    Row row = family.row("@k");
    List<Object> texts = List.of("=1+1", "-5", "-5+A1", " =1", "'tis", "a;=1", Bytes.ofHex("c080"));
    texts.forEach(text -> row.put(texts.indexOf(text), text));

    assertThat(export(family))
        .isEqualTo(
            """
            key,name,value
            '@k,0,'=1+1
            '@k,1,-5
            '@k,2,'-5+A1
            '@k,3,' =1
            '@k,4,''tis
            '@k,5,"a;=1"
            '@k,6,'0xc080
            """);
    assertLoadsBack(family);
  }

  @Test
  void anExportsHeaderMayChangeItsLetterCase() throws IOException {
    ColumnFamily family = server.family("UTF8Type", "UTF8Type");
    load(loader(family, new CsvMapping()), "Key,Name,Value\nk,n,'=1\n");
    assertThat(TestServer.dump(family)).containsExactly("k/n = =1");
  }

  private void assertLoadsBack(ColumnFamily family) throws IOException {
    List<String> before = bytes(family);
    String exported = export(family);
    server.client().run(thrift -> thrift.truncate(family.definition().name()));
    load(loader(family, new CsvMapping()), exported);
    assertThat(bytes(family)).as(exported).isNotEmpty().isEqualTo(before);
  }

  private static String export(ColumnFamily family) throws IOException {
    StringWriter out = new StringWriter();
    new CsvExporter(family, out, Progress.NONE).exportAll();
    return out.toString();
  }

  private static List<String> bytes(ColumnFamily family) {
    return family.scan().stream()
        .flatMap(row -> row.iterator().stream().map(cell -> row.key() + bytes(cell)))
        .toList();
  }

  private static String bytes(Cell cell) {
    return cell.name()
        + "="
        + cell.value()
        + cell.subcolumns().stream().map(ExportTest::bytes).toList();
  }

  private Bytes name(DataType type) {
    Bytes name = values.of(type);
    if (name.isEmpty()) {
      return name(type);
    }
    return type instanceof CompositeType ? Composite.decode(name).withEnd(0).encode() : name;
  }

  private Bytes hazard() {
    return Bytes.ofUtf8(
        String.join(
            "",
            random.ints(random.nextInt(1, 4), 0, HAZARDS.size()).mapToObj(HAZARDS::get).toList()));
  }
}
