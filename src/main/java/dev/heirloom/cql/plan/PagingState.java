package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.plan.ResultRow.Origin;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Cell;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.TupleType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Where a page ended. The client holds it, so it survives a restart, and it comes back as untrusted
 * input. It can only narrow what the query reads anyway.
 *
 * <p>Its bytes are a tuple: the table's name as a hash, the two counts, the key, and each
 * clustering value.
 *
 * @param returned the rows on all pages so far, which count against the LIMIT
 */
record PagingState(Origin last, long returned) {
  private static final List<DataType> HEADER =
      List.of(ScalarType.INT32, ScalarType.LONG, ScalarType.LONG, ScalarType.BYTES);

  /** No count is larger, and none can overflow from here. */
  private static final long MOST_ROWS = Long.MAX_VALUE / 2;

  Bytes encode(CqlTable table) {
    List<Bytes> fields = new ArrayList<>();
    Collections.addAll(
        fields, tagOf(table), Bytes.ofLong(returned), Bytes.ofLong(last.rank()), last.key());
    fields.addAll(last.clustering());
    return TupleType.encode(fields);
  }

  static PagingState decode(Bytes encoded, CqlTable table) {
    TupleType type =
        new TupleType(
            Stream.concat(HEADER.stream(), table.clustering().stream().map(Column::type)).toList());
    if (!type.accepts(encoded) || type.decode(encoded).contains(null)) {
      throw refusal();
    }
    List<Bytes> fields = type.decode(encoded).stream().map(Objects::requireNonNull).toList();
    if (fields.size() < HEADER.size()
        || fields.stream().anyMatch(field -> field.length() > Cell.LONGEST_NAME)
        || fields.subList(0, HEADER.size()).contains(Bytes.EMPTY)
        || !fields.get(0).equals(tagOf(table))) {
      throw refusal();
    }
    List<Bytes> clustering = fields.subList(HEADER.size(), fields.size());
    return new PagingState(
        new Origin(fields.get(3), clustering, count(fields.get(2))), count(fields.get(1)));
  }

  static RequestException refusal() {
    return invalid("Invalid value for the paging state: it is not one that this query gave");
  }

  private static long count(Bytes field) {
    long count = field.getLong(0);
    if (count < 1 || count > MOST_ROWS) {
      throw refusal();
    }
    return count;
  }

  /** The id would not do: a system view has a new one after each start. */
  private static Bytes tagOf(CqlTable table) {
    return Bytes.ofInt(table.stored().toString().hashCode());
  }
}
