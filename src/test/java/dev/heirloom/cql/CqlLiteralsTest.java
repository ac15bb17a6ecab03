package dev.heirloom.cql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.cql.plan.CqlLiterals;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import dev.heirloom.type.Values;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class CqlLiteralsTest {
  @Property(seed = "1", tries = 500)
  void anyValueReadsBackFromItsLiteral(@ForAll Random random) {
    Values values = new Values(random);
    ScalarType scalar = ScalarType.values()[random.nextInt(ScalarType.values().length)];
    CollectionType list = new CollectionType(CollectionType.Kind.LIST, List.of(scalar), true);
    UserType type = new UserType("ks", "t", List.of("select", "It's"), List.of(list, scalar), true);
    Bytes value =
        TupleType.encode(
            Arrays.asList(
                list.encode(List.of(values.of(scalar))),
                random.nextBoolean() ? null : values.of(scalar)));

    String literal = CqlLiterals.format(type, value);

    assertThat(CqlLiterals.parse(type, literal)).as(literal).isEqualTo(value);
  }
}
