package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.stream.Collectors.joining;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.Relation;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.TupleType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks one relation on columns against its table. */
final class RelationChecker {
  private RelationChecker() {}

  static Restriction onPlace(Relation.Place place, Relation relation, TermCompiler terms) {
    Column column = terms.table().column(place.column());
    Operator operator = relation.operator();
    Term element = place.element();
    if (place.field() != null) {
      throw invalid("A field of " + column + " can be tested after IF, but not after WHERE");
    }
    if (column.isMultiCell() && column.type() instanceof UserType user) {
      throw invalid(
          "Non-frozen UDT column '%s' (%s) cannot be restricted by any relation"
              .formatted(column, user.name()));
    }
    if (operator.isRange() && CqlTypes.hasDuration(column.type())) {
      throw invalid("Slice restrictions are not supported on duration columns");
    }
    if (element != null || operator.isContains()) {
      return onElements(column, element, relation, terms);
    }
    if (column.isMultiCell()) {
      throw invalid(
          "Collection column '%s' (%s) cannot be restricted by a '%s' relation; use CONTAINS"
              .formatted(column, CqlTypes.nameOf(column.type()), operator));
    }
    if (operator != Operator.IN) {
      return single(column, operator, null, terms.compile(relation.operand(), column));
    }
    if (!column.isPrimaryKey()) {
      throw invalid(
          "IN predicates on non-primary-key columns (" + column + ") is not yet supported");
    }
    Function<Scope, List<@Nullable Bytes>> choices =
        terms.choices(relation.operand(), column.name(), column.type());
    return new Restriction(
        List.of(column),
        operator,
        null,
        scope -> present(choices.apply(scope), column.name()).stream().map(List::of).toList());
  }

  static Restriction onTuple(Relation.Columns subject, Relation relation, TermCompiler terms) {
    List<Column> columns = subject.names().stream().map(terms.table()::column).toList();
    for (int i = 0; i < columns.size(); i++) {
      if (!columns.get(i).isClustering()
          || columns.get(i).position() != columns.get(0).position() + i) {
        throw invalid(
            "Clustering columns must appear in the PRIMARY KEY order in multi-column relations: (%s)"
                .formatted(Column.names(columns)));
      }
    }
    Operator operator = relation.operator();
    if (operator.isContains()) {
      throw invalid(operator + " cannot be used for multi-column relations");
    }
    return new Restriction(columns, operator, null, tuples(columns, relation, terms));
  }

  private static Function<Scope, List<List<Bytes>>> tuples(
      List<Column> columns, Relation relation, TermCompiler terms) {
    TupleType type = new TupleType(columns.stream().map(Column::type).toList());
    String name = columns.stream().map(Column::name).collect(joining(",", "(", ")"));
    Term operand = relation.operand();
    boolean isIn = relation.operator() == Operator.IN;
    Function<Scope, List<@Nullable Bytes>> choices;
    if (isIn && operand instanceof Term.Marker) {
      choices = terms.choices(operand, name.substring(1, name.length() - 1), type);
    } else {
      List<Term> written = isIn ? ((Term.Tuple) operand).items() : List.of(operand);
      List<Value> values =
          written.stream().map(each -> tuple(each, columns, name, type, terms)).toList();
      choices = scope -> Value.evaluate(values, scope);
    }
    return scope ->
        present(choices.apply(scope), name).stream().map(each -> fields(each, type, name)).toList();
  }

  /** Markers inside a tuple are named after their columns. */
  private static Value tuple(
      Term term, List<Column> columns, String name, TupleType type, TermCompiler terms) {
    if (!(term instanceof Term.Tuple tuple) || tuple.items().size() != columns.size()) {
      return terms.compile(term, name, type);
    }
    List<Value> fields = new ArrayList<>();
    for (Column column : columns) {
      fields.add(terms.compile(tuple.items().get(fields.size()), column));
    }
    return scope -> TupleType.encode(Value.evaluate(fields, scope));
  }

  private static List<Bytes> fields(Bytes tuple, TupleType type, String name) {
    List<Bytes> fields = present(type.decode(tuple), name);
    if (fields.size() != type.types().size()) {
      throw invalid(
          "Expected %d elements in value tuple, but got %d for %s"
              .formatted(type.types().size(), fields.size(), name));
    }
    return fields;
  }

  private static Restriction onElements(
      Column column, @Nullable Term key, Relation relation, TermCompiler terms) {
    Operator operator = relation.operator();
    CollectionType type =
        column.collection().orElseThrow(() -> invalid("Column " + column + " is not a collection"));
    if ((key != null || operator == Operator.CONTAINS_KEY) && !column.is(CollectionType.Kind.MAP)) {
      throw invalid(
          "Cannot use " + (key == null ? operator : "a key") + " on non-map column " + column);
    }
    if (key != null && (operator != Operator.EQ || type.frozen())) {
      throw invalid("Only = is supported on map entries, and not on those of a frozen map");
    }
    String keyName = "key(" + column + ")";
    Value mapKey = key == null ? null : terms.compile(key, keyName, type.itemType(0));
    Value operand =
        operator == Operator.CONTAINS_KEY
            ? terms.compile(relation.operand(), keyName, type.itemType(0))
            : terms.compile(relation.operand(), "value(" + column + ")", type.itemType(1));
    return single(column, operator, mapKey, operand);
  }

  private static Restriction single(
      Column column, Operator operator, @Nullable Value mapKey, Value operand) {

    return new Restriction(
        List.of(column),
        operator,
        mapKey,
        scope -> List.of(List.of(present(operand.in(scope), column.name()))));
  }

  private static List<Bytes> present(List<@Nullable Bytes> values, String name) {
    return values.stream().map(value -> present(value, name)).toList();
  }

  private static Bytes present(@Nullable Bytes value, String name) {
    if (value == null) {
      throw invalid("Invalid null value in condition for column " + name);
    }
    return value;
  }
}
