package dev.heirloom.shell.classic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.shell.console.Output;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.From;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Size;

class CellTextTest {
  private static final DataType TEXTS = DataType.named("CompositeType(UTF8Type,UTF8Type,UTF8Type)");
  private static final DataType DYNAMIC = DataType.named("DynamicCompositeType(s=>UTF8Type)");

  @Property(seed = "1", tries = 2_000)
  void namesOfEveryScalarTypePasteBack(@ForAll ScalarType type, @ForAll("blobs") Bytes name) {
    assertPastesBack(type, name);
  }

  @Property(seed = "2", tries = 2_000)
  void awkwardTextPastesBack(@ForAll("texts") Bytes name) {
    assertPastesBack(ScalarType.UTF8, name);
    assertPastesBack(DYNAMIC, Bytes.ofHex("8073" + Composite.of(name).encode().toHex()));
  }

  @Property(seed = "3", tries = 2_000)
  void compositesPasteBack(@ForAll @Size(max = 3) List<@From("texts") Bytes> parts) {
    assertPastesBack(TEXTS, Composite.of(parts).encode());
  }

  @Property(seed = "4", tries = 1_000)
  void compositesOfOtherTypesPasteBack(@ForAll ScalarType type, @ForAll("blobs") Bytes part) {
    DataType composite = DataType.named("CompositeType(" + type + ",ReversedType(" + type + "))");
    assertPastesBack(composite, Composite.of(part, part).encode());
  }

  @Example
  void ordinaryNamesArePrintedPlainly() {
    assertThat(List.of("US:MO:O'Fallon", "XX:10\\:30:x", "a:\"b\"", "C\\:\\new", "日本::x"))
        .allSatisfy(text -> assertThat(CellText.name(TEXTS, TEXTS.parse(text))).isEqualTo(text));
  }

  @Example
  void aColonInsideAPartPastesIntoSingleQuotesToo() {
    assertThat(new OperandParser("'XX:10\\:30'").term("a name").toBytes(TEXTS))
        .isEqualTo(Composite.of(Bytes.ofUtf8("XX"), Bytes.ofUtf8("10:30")).encode());
  }

  @Example
  void aNameWhoseTextMeansOtherBytesIsPrintedInHex() {
    assertThat(CellText.name(ScalarType.INTEGER, Bytes.ofHex("0001"))).isEqualTo("bytes('0001')");
  }

  @Provide
  Arbitrary<Bytes> blobs() {
    return Arbitraries.of(0, 1, 2, 4, 5, 8, 16)
        .flatMap(length -> Arbitraries.bytes().array(byte[].class).ofSize(length))
        .map(Bytes::wrap);
  }

  @Provide
  Arbitrary<Bytes> texts() {
    return Arbitraries.of(
            "a", "n", "u", "0", " ", ":", "\\", "'", "\"", "!", "_", "@", ";", "--", "\n", "\t",
            "\0", "\033", "\u0085", "\u2028", "é", "😀", "bytes('", "')")
        .list()
        .ofMaxSize(6)
        .map(pieces -> Bytes.ofUtf8(String.join("", pieces)));
  }

  /** Follows the rule that the help gives. */
  private static void assertPastesBack(DataType type, Bytes name) {
    String printed = CellText.name(type, name);
    String quote = printed.contains("'") || printed.contains("\\") ? "\"" : "'";
    String pasted = printed.matches("(?s)'.*'|bytes\\('.*'\\)") ? printed : quote + printed + quote;

    assertThat(Output.hasControls(printed)).as(printed).isFalse();
    for (String term : List.of(pasted, CellText.term(type, name))) {
      OperandParser parser = new OperandParser(term);
      assertThat(parser.term("a name").toBytes(type)).as(term).isEqualTo(name);
      parser.lexemes().expectEnd();
    }
  }
}
