package dev.heirloom.gateway;

import dev.heirloom.type.Bytes;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.DynamicCompositeType;
import dev.heirloom.type.ReversedType;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A clustering value of a composite class, whose reversed component is empty. With BTI files, one
 * of them fails a Cassandra 5 node's flush and then its restart.
 */
final class FlushHazard {
  private FlushHazard() {}

  /** Refuses a name, or a deletion's bound, that holds one. */
  static void check(FamilyMapping family, @Nullable Bytes name) {
    List<Bytes> values = name == null ? List.of() : family.split(name);
    for (int i = 0; i < values.size(); i++) {
      if (isOne(family.clustering().get(i).type().unreversed(), values.get(i))) {
        throw DriverErrors.unsupported(
            family.table(),
            "a name whose reversed component is empty can stop a Cassandra 5 node from flushing");
      }
    }
  }

  private static boolean isOne(DataType type, Bytes value) {
    if (type instanceof CompositeType composite) {
      List<Bytes> parts = Composite.decode(value).components();
      return IntStream.range(0, parts.size())
          .anyMatch(
              i -> parts.get(i).isEmpty() && composite.types().get(i) instanceof ReversedType);
    }
    return type instanceof DynamicCompositeType dynamic
        && dynamic.decode(value).stream()
            .anyMatch(part -> part.value().isEmpty() && part.type() instanceof ReversedType);
  }
}
