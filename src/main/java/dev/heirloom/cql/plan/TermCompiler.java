package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.UserType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Checks the terms of one statement on one table, and turns them into {@link Value}s.
 *
 * @param keyspace the table's, whose user types the terms may name
 * @param selection present for a query's selectors, which alone may name columns and aggregates
 */
record TermCompiler(
    CqlTable table,
    Keyspace keyspace,
    Partitioner partitioner,
    Timestamps clock,
    Variables variables,
    @Nullable Mentions selection) {

  /** What a query's selectors ask of its rows, gathered as they are compiled. */
  record Mentions(Set<Column> columns, List<Aggregation> aggregations) {
    /** One call of an aggregate. Its place in the list is its place in {@link Scope#totals}. */
    record Aggregation(Aggregate function, DataType resultType, Value argument) {}

    Mentions() {
      this(new LinkedHashSet<>(), new ArrayList<>());
    }
  }

  /** A value that has a type of its own. */
  record Typed(DataType type, Value value) {
    boolean fits(DataType wanted) {
      return CqlTypes.isAssignable(CollectionType.freeze(type), CollectionType.freeze(wanted));
    }

    /** The value, if it may stand where {@code wanted} is. An error quotes its {@code source}. */
    Value as(DataType wanted, Term source, String receiver) {
      if (!fits(wanted)) {
        throw invalid(
            "Type error: %.80s is of type %s, and %s is of type %s"
                .formatted(source, CqlTypes.nameOf(type), receiver, CqlTypes.nameOf(wanted)));
      }
      return value;
    }

    /** A function of this value. It gives null for null, and is given only valid bytes. */
    Typed then(DataType result, Function<Bytes, @Nullable Bytes> function) {
      return new Typed(
          result,
          scope -> {
            Bytes argument = value.in(scope);
            if (argument == null) {
              return null;
            }
            type.validate(argument);
            return function.apply(argument);
          });
    }
  }

  TermCompiler selecting(Mentions gathered) {
    return new TermCompiler(table, keyspace, partitioner, clock, variables, gathered);
  }

  /** A term for a column. */
  Value compile(Term term, Column column) {
    if (column.isPartitionKey() && term instanceof Term.Marker marker) {
      variables.givesKey(marker, column, table);
    }
    return compile(term, column.name(), column.type());
  }

  /** A term of the given type. Errors and unnamed markers call it {@code receiver}. */
  Value compile(Term term, String receiver, DataType type) {
    if (term instanceof Term.Marker marker) {
      variables.declare(marker, table.stored(), receiver, type);
      return new Value.Given(Scope::arguments, marker.index(), receiver, type);
    }
    if (term instanceof Term.JsonColumn column) {
      return new Value.Given(Scope::json, column.position(), receiver, type);
    }
    if (term instanceof Term.Call call && call.function().equals("fromjson")) {
      return new CallResolver(this).fromJson(call, type);
    }
    return Literals.compile(term, receiver, type, this::compile)
        .orElseGet(() -> typed(term, receiver).as(type, term, receiver));
  }

  /** Like {@link #compile(Term, String, DataType)}, for a clause that may be left out. */
  @Nullable Value optional(@Nullable Term term, String receiver, DataType type) {
    return term == null ? null : compile(term, receiver, type);
  }

  /** A term whose type follows from itself: a column, a field, a call, a cast or a hint. */
  Typed typed(Term term, String receiver) {
    if (term instanceof Term.ColumnName name) {
      Column column = column(name);
      return new Typed(
          column.type().unreversed(),
          scope -> scope.row() == null ? null : scope.row().value(column));
    }
    if (term instanceof Term.Field field) {
      return field(typed(field.term(), receiver), field);
    }
    if (term instanceof Term.Cast cast) {
      return Casts.apply(typed(cast.term(), receiver), cast);
    }
    if (term instanceof Term.Hint hint) {
      DataType type = keyspace.resolve(hint.type());
      return new Typed(type, compile(hint.term(), receiver, type));
    }
    if (term instanceof Term.Call call) {
      return new CallResolver(this).compile(call);
    }
    throw invalid("Cannot infer type for term %.80s; state it, as in (int) 1".formatted(term));
  }

  /** What follows IN: its choices, each of the given type or null. */
  Function<Scope, List<@Nullable Bytes>> choices(Term operand, String name, DataType type) {
    if (operand instanceof Term.Tuple tuple) {
      List<Value> choices = tuple.items().stream().map(item -> compile(item, name, type)).toList();
      return scope -> Value.evaluate(choices, scope);
    }
    CollectionType listType = new CollectionType(CollectionType.Kind.LIST, List.of(type), true);
    Value list = compile(operand, "in(" + name + ")", listType);
    return scope -> new ArrayList<>(listType.decode(list.required(scope, "IN on " + name)));
  }

  Column column(Term.ColumnName name) {
    Column column = table.column(name.name());
    mentions("Column " + column + " cannot be a value here. Text goes in 'quotes'")
        .columns()
        .add(column);
    return column;
  }

  /** What the selection has gathered so far. Outside a selection this refuses. */
  Mentions mentions(String refusal) {
    if (selection == null) {
      throw invalid(refusal);
    }
    return selection;
  }

  private static Typed field(Typed whole, Term.Field field) {
    String described = field.term() + " of type " + CqlTypes.nameOf(whole.type());
    if (!(whole.type() instanceof UserType user)) {
      throw invalid("Invalid field selection: " + described + " is not a user type");
    }
    int position = user.fieldNames().indexOf(field.name());
    if (position < 0) {
      throw invalid(described + " has no field " + field.name());
    }
    return whole.then(user.fieldTypes().get(position), value -> user.field(value, position));
  }
}
