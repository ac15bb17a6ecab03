package dev.heirloom.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.type.CollectionType.Kind;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectionTypeTest {
  private static final CollectionType INTS =
      new CollectionType(Kind.LIST, List.of(ScalarType.INT32), true);

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ListType(UserType(ks,70,61:Int32Type,62:SetType(UserType(ks,71,63:DurationType))))",
        "UnfrozenType(UserType(ks,70,61:Int32Type))",
        "MapType(UTF8Type,FrozenType(ListType(SetType(Int32Type))))",
        "ReversedType(FrozenType(SetType(TupleType(Int32Type,ListType(UTF8Type)))))",
        "CompositeType(UTF8Type,ColumnToCollectionType(65:SetType(Int32Type),6c:ListType(LongType)))"
      })
  void namesRoundTrip(String name) {
    DataType type = DataType.named(name);
    assertThat(type.toString().replace(DataType.PACKAGE, "")).isEqualTo(name);
    assertThat(DataType.named(type.toString())).isEqualTo(type);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "00",
        "7fffffff",
        "00000001ffffffff",
        "000000010000000400",
        "000000010000000100",
        "0000000000"
      })
  void refusesDamagedValues(String hex) {
    assertThatThrownBy(() -> INTS.validate(Bytes.ofHex(hex)))
        .isInstanceOf(InvalidValueException.class);
  }

  @Property(seed = "1", tries = 200)
  void listsAndTuplesSortByTheirItemsAndNoKeyExtendsAnother(@ForAll Random random) {
    Values values = new Values(random);
    DataType item = values.simpleType();
    Bytes[] a =
        Stream.generate(() -> values.of(item)).limit(random.nextInt(3)).toArray(Bytes[]::new);
    Bytes[] b =
        Stream.generate(() -> values.of(item)).limit(random.nextInt(3)).toArray(Bytes[]::new);
    CollectionType list = new CollectionType(Kind.LIST, List.of(item), true);
    int order = Integer.signum(Arrays.compare(a, b, item));

    assertOrdered(list, list.encode(List.of(a)), list.encode(List.of(b)), order);
    assertOrdered(
        new TupleType(List.of(item, item)),
        TupleType.encode(List.of(a)),
        TupleType.encode(List.of(b)),
        order);
  }

  private static void assertOrdered(DataType type, Bytes a, Bytes b, int order) {
    assertThat(Integer.signum(type.key(a).compareTo(type.key(b)))).isEqualTo(order);
    assertThat(type.key(a).startsWith(type.key(b))).isEqualTo(order == 0);
  }

  @Test
  void anElementSortsByTheTypeOfItsOwnColumn() {
    DataType comparator =
        DataType.named("CompositeType(UTF8Type,ColumnToCollectionType(65:SetType(Int32Type)))");
    assertThat(comparator.compare(comparator.parse("e:-1"), comparator.parse("e:1"))).isNegative();
    assertThatThrownBy(() -> comparator.parse("other:01"))
        .isInstanceOf(InvalidValueException.class);
  }

  @Test
  void aComparatorMayGainCollectionsButNotChangeOrLoseThem() {
    DataType one = DataType.named("ColumnToCollectionType(65:SetType(Int32Type))");
    DataType two =
        DataType.named("ColumnToCollectionType(65:SetType(Int32Type),66:SetType(UTF8Type))");
    assertThat(two.keepsKeysOf(one)).isTrue();
    assertThat(one.keepsKeysOf(two)).isFalse();
    assertThat(DataType.named("ColumnToCollectionType(65:SetType(UTF8Type))").keepsKeysOf(one))
        .isFalse();
  }

  @Test
  void theOldFormHasCountsAndLengthsOf16Bits() {
    Bytes seven = INTS.encode(List.of(Bytes.ofInt(7)));
    Bytes tooMany = INTS.encode(Collections.nCopies(65_536, Bytes.EMPTY));

    assertThat(CollectionForm.BITS_16.write(INTS, seven))
        .isEqualTo(Bytes.ofHex("0001000400000007"));
    assertThat(CollectionForm.BITS_16.read(INTS, Bytes.ofHex("0001000400000007"))).isEqualTo(seven);
    assertThatThrownBy(() -> CollectionForm.BITS_16.read(INTS, seven))
        .hasMessageContaining("16-bit");
    assertThatThrownBy(() -> CollectionForm.BITS_16.write(INTS, tooMany))
        .hasMessageContaining("65536 elements");
  }
}
