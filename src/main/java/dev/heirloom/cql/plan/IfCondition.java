package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.Relation;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlRow;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One checked comparison after IF. Unlike a restriction it may test for null, and use !=. */
record IfCondition(
    Column column,
    Subject subject,
    Operator operator,
    Function<Scope, List<@Nullable Bytes>> operands) {
  /** The column, or the part of it, that is compared. Errors and markers call it {@code name}. */
  private record Subject(
      String name, DataType type, BiFunction<CqlRow, Scope, @Nullable Bytes> stored) {}

  static IfCondition of(Relation relation, TermCompiler terms) {
    Operator operator = relation.operator();
    if (!(relation.subject() instanceof Relation.Place place) || operator.isContains()) {
      throw invalid("A condition compares one column or element, with =, !=, <, <=, >, >= or IN");
    }
    Column column = terms.table().column(place.column());
    if (column.isPrimaryKey()) {
      throw invalid("PRIMARY KEY column '" + column + "' cannot have IF conditions");
    }
    if (operator.isRange() && place.isWhole() && CqlTypes.hasDuration(column.type())) {
      throw invalid("Slice conditions are not supported on durations");
    }
    Subject subject = subject(column, place, terms);
    Term choices =
        operator == Operator.IN ? relation.operand() : new Term.Tuple(List.of(relation.operand()));
    return new IfCondition(
        column, subject, operator, terms.choices(choices, subject.name, subject.type));
  }

  private static Subject subject(Column column, Relation.Place place, TermCompiler terms) {
    String field = place.field();
    if (field != null) {
      int position = column.fieldPosition(field);
      UserType user = (UserType) column.type();
      return new Subject(
          column + "." + field,
          user.fieldTypes().get(position),
          (row, scope) -> user.field(requireNonNullElse(row.value(column), Bytes.EMPTY), position));
    }
    Term element = place.element();
    if (element == null) {
      return new Subject(column.name(), column.type(), (row, scope) -> row.value(column));
    }
    if (!column.is(CollectionType.Kind.LIST) && !column.is(CollectionType.Kind.MAP)) {
      throw invalid("Invalid element access syntax for " + column + ", which is no list or map");
    }
    DataType type = column.collection().orElseThrow().itemType(1);
    return new Subject("value(" + column + ")", type, elementOf(column, element, terms));
  }

  boolean holdsFor(CqlRow row, Scope scope) {
    Bytes value = subject.stored.apply(row, scope);
    return operands.apply(scope).stream().anyMatch(operand -> compare(value, operand));
  }

  private boolean compare(@Nullable Bytes value, @Nullable Bytes operand) {
    DataType type = subject.type;
    if (operand == null && operator.isRange()) {
      throw invalid("Invalid comparison with null for operator \"" + operator + "\"");
    }
    // A collection that has a cell for each element cannot tell null from empty.
    if (type instanceof CollectionType collection && !collection.frozen()) {
      Bytes empty = collection.encode(List.of());
      return operator.holds(type, value == null ? empty : value, operand == null ? empty : operand);
    }
    if (value == null || operand == null) {
      boolean bothNull = value == null && operand == null;
      return !operator.isRange() && operator.accepts(bothNull ? 0 : 1);
    }
    return operator.holds(type, value, operand);
  }

  private static BiFunction<CqlRow, Scope, @Nullable Bytes> elementOf(
      Column column, Term element, TermCompiler terms) {
    if (column.is(CollectionType.Kind.MAP)) {
      DataType keyType = column.collection().orElseThrow().cellKeyType();
      Value key = terms.compile(element, "key(" + column + ")", keyType);
      return (row, scope) -> row.entry(column, key.required(scope, "a key of " + column));
    }
    Value index = terms.compile(element, "idx(" + column + ")", ScalarType.INT32);
    return (row, scope) -> {
      long position = index.number(scope, "list index");
      if (position < 0) {
        throw invalid("Invalid negative list index " + position);
      }
      List<Bytes> items = row.items(column);
      return position < items.size() ? items.get((int) position) : null;
    };
  }
}
