package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.Relation;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.model.KeyRange;
import dev.heirloom.model.KeyRange.Position;
import dev.heirloom.model.Token;
import dev.heirloom.type.DataType;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The restrictions on {@code token(...)}. */
final class TokenRestrictions {
  private final TermCompiler terms;
  private final Map<Operator, Value> bounds = new EnumMap<>(Operator.class);

  TokenRestrictions(TermCompiler terms) {
    this.terms = terms;
  }

  void add(Relation.TokenOf subject, Relation relation) {
    List<Column> key = terms.table().partitionKey();
    if (!subject.names().stream().map(terms.table()::column).toList().equals(key)) {
      throw invalid(
          "The token function arguments must be in the partition key order: " + Column.names(key));
    }
    Operator operator = relation.operator();
    if (operator != Operator.EQ && !operator.isRange()) {
      throw invalid(operator + " cannot be used with the token function");
    }
    bounds.keySet().forEach(other -> Where.checkBounds("The token", other, operator));
    DataType type = terms.partitioner().tokenType();
    bounds.put(operator, terms.compile(relation.operand(), "partition key token", type));
  }

  boolean isEmpty() {
    return bounds.isEmpty();
  }

  /**
   * The part of the ring that is left, if any: ranges never wrap. The minimum token as an upper
   * bound means the end of the ring, which is how clients ask for the last split.
   */
  Optional<KeyRange> range(Scope scope) {
    Position first = KeyRange.ALL.first();
    Position last = null;
    for (Map.Entry<Operator, Value> bound : bounds.entrySet()) {
      Operator operator = bound.getKey();
      Token token = terms.partitioner().fromValue(bound.getValue().required(scope, "token"));
      if (operator == Operator.EQ || operator.isLowerBound()) {
        first = operator == Operator.GT ? Position.after(token) : Position.before(token);
      }
      if (operator == Operator.EQ || (!operator.isLowerBound() && !token.isMinimum())) {
        last = operator == Operator.LT ? Position.before(token) : Position.after(token);
      }
    }
    return last != null && first.compareTo(last) >= 0
        ? Optional.empty()
        : Optional.of(new KeyRange(first, last));
  }
}
