package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.plan.Functions.Overload;
import dev.heirloom.cql.plan.TermCompiler.Mentions.Aggregation;
import dev.heirloom.cql.plan.TermCompiler.Typed;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Matches calls of functions with their arguments. */
record CallResolver(TermCompiler terms) {

  Typed compile(Term.Call call) {
    if (call.isAboutCell()) {
      return aboutCell(call);
    }
    if (call.function().equals("tojson")) {
      Typed argument = terms.typed(onlyArgument(call), receiver(call, 0));
      return new Typed(
          ScalarType.UTF8, scope -> JsonValues.format(argument.type(), argument.value().in(scope)));
    }
    if (call.function().equals("fromjson")) {
      throw invalid("fromJson() cannot be used in the selection clause of a SELECT statement");
    }
    return Aggregate.named(call.function())
        .map(aggregate -> ofRows(aggregate, call))
        .orElseGet(() -> ofValues(call));
  }

  /** Unlike any other function, fromJson has whatever type is wanted of it. */
  Value fromJson(Term.Call call, DataType wanted) {
    Value text = terms.compile(onlyArgument(call), receiver(call, 0), ScalarType.UTF8);
    return new Typed(ScalarType.UTF8, text)
        .then(wanted, json -> JsonValues.parse(wanted, json))
        .value();
  }

  private static Term onlyArgument(Term.Call call) {
    requireArguments(call, 1);
    return call.arguments().get(0);
  }

  private static void requireArguments(Term.Call call, int count) {
    if (call.arguments().size() != count) {
      throw invalid(
          "Invalid number of arguments in call to function system.%s: %d required but %d provided"
              .formatted(call.function(), count, call.arguments().size()));
    }
  }

  private Typed ofRows(Aggregate aggregate, Term.Call call) {
    List<Aggregation> all =
        terms
            .mentions("Aggregation function are not supported in the where clause, or in a write")
            .aggregations();
    int place = all.size();
    Typed argument;
    if (call.arguments().size() == 1) {
      argument = terms.typed(call.arguments().get(0), receiver(call, 0));
    } else if (call.arguments().isEmpty() && aggregate == Aggregate.COUNT) {
      argument = new Typed(ScalarType.BYTES, scope -> Bytes.EMPTY);
    } else {
      throw invalid("An aggregate takes one argument");
    }
    if (all.size() > place) {
      throw invalid("aggregate functions cannot be used as arguments of aggregate functions");
    }
    DataType type = aggregate.resultType(argument.type());
    all.add(new Aggregation(aggregate, type, argument.value()));
    return new Typed(type, scope -> scope.totals().get(place));
  }

  private Typed ofValues(Term.Call call) {
    List<Overload> overloads =
        new Functions(terms.table(), terms.partitioner(), terms.clock()).named(call.function());
    Overload first = overloads.get(0);
    requireArguments(call, first.parameters().size());
    return overloads.size() == 1 ? calling(first, call) : overloaded(overloads, call);
  }

  /** Only functions of one argument are overloaded, so that one decides. */
  private Typed overloaded(List<Overload> overloads, Term.Call call) {
    Term argument = call.arguments().get(0);
    if (argument instanceof Term.Literal literal) {
      return calling(taking(type -> Literals.fits(literal.kind(), type), overloads), call);
    }
    if (argument instanceof Term.Marker || argument instanceof Term.Null) {
      return calling(overloads.get(0), call);
    }
    String receiver = receiver(call, 0);
    Typed typed = terms.typed(argument, receiver);
    Overload overload = taking(typed::fits, overloads);
    Value value = typed.as(overload.parameters().get(0), argument, receiver);
    return result(overload, call, List.of(value));
  }

  /** The overload whose parameter suits, or else the first, which will say why it does not. */
  private static Overload taking(Predicate<DataType> suits, List<Overload> overloads) {
    return overloads.stream()
        .filter(overload -> suits.test(overload.parameters().get(0)))
        .findFirst()
        .orElse(overloads.get(0));
  }

  private Typed calling(Overload overload, Term.Call call) {
    List<Value> values = new ArrayList<>();
    for (DataType parameter : overload.parameters()) {
      int position = values.size();
      values.add(
          terms.compile(call.arguments().get(position), receiver(call, position), parameter));
    }
    return result(overload, call, values);
  }

  private static Typed result(Overload overload, Term.Call call, List<Value> arguments) {
    return new Typed(
        overload.result(), scope -> apply(call, overload, Value.evaluate(arguments, scope)));
  }

  private static String receiver(Term.Call call, int position) {
    return "arg" + position + "(system." + call.function() + ")";
  }

  private static @Nullable Bytes apply(
      Term.Call call, Overload overload, List<@Nullable Bytes> arguments) {
    List<Bytes> present = arguments.stream().filter(Objects::nonNull).toList();
    try {
      return present.size() < arguments.size() ? null : overload.body().apply(present);
    } catch (InvalidValueException e) {
      throw invalid("In call to function system." + call.function() + ", " + e.getMessage());
    }
  }

  private Typed aboutCell(Term.Call call) {
    if (call.arguments().size() != 1
        || !(call.arguments().get(0) instanceof Term.ColumnName name)) {
      throw invalid(call.function() + " takes the name of one column");
    }
    Column column = terms.column(name);
    if (column.isPrimaryKey() || column.isMultiCell()) {
      throw invalid(
          "Cannot use selection function %s on %s"
              .formatted(
                  call.function().replace("writetime", "writeTime"),
                  (column.isPrimaryKey() ? "PRIMARY KEY part " : "non-frozen collection ")
                      + column));
    }
    boolean isTtl = call.function().equals("ttl");
    Value value =
        scope -> {
          Cell cell = scope.row() == null ? null : scope.row().cell(column);
          if (cell == null) {
            return null;
          }
          return isTtl ? secondsLeft(cell) : Bytes.ofLong(cell.timestamp());
        };
    return new Typed(isTtl ? ScalarType.INT32 : ScalarType.LONG, value);
  }

  private @Nullable Bytes secondsLeft(Cell cell) {
    return cell.ttl() == 0
        ? null
        : Bytes.ofInt((int) Math.max(1, cell.expiresAt() - terms.clock().epochSecond()));
  }
}
