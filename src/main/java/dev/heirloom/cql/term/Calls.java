package dev.heirloom.cql.term;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.statement.Term;
import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.term.Functions.Overload;
import dev.heirloom.cql.term.Terms.Typed;
import dev.heirloom.model.Cell;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import dev.heirloom.type.InvalidValueException;
import dev.heirloom.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Matches calls of functions with their arguments. */
final class Calls {
  private final Terms terms;
  private final Timestamps clock;
  private final Functions functions;

  Calls(Terms terms, Timestamps clock) {
    this.terms = terms;
    this.clock = clock;
    this.functions = new Functions(terms.table(), terms.partitioner(), clock);
  }

  Typed compile(Term.Call call) {
    return call.isAboutCell() ? aboutCell(call) : ofValues(call);
  }

  private Typed ofValues(Term.Call call) {
    List<Term> arguments = call.arguments();
    List<Overload> overloads = functions.named(call.function());
    Overload overload =
        overloads.stream()
            .filter(each -> suits(each, arguments))
            .findFirst()
            .orElse(overloads.get(0));
    if (arguments.size() != overload.parameters().size()) {
      throw invalid(
          "Invalid number of arguments in call to function %s: %d required but %d provided"
              .formatted(call.function(), overload.parameters().size(), arguments.size()));
    }
    List<Value> values = new ArrayList<>();
    for (DataType parameter : overload.parameters()) {
      String receiver = "arg%d(system.%s)".formatted(values.size(), call.function());
      values.add(terms.compile(arguments.get(values.size()), receiver, parameter));
    }
    return new Typed(
        overload.result(), scope -> apply(call, overload, Terms.evaluate(values, scope)));
  }

  /** Only functions of one argument are overloaded, so that one decides. */
  private boolean suits(Overload overload, List<Term> arguments) {
    if (arguments.size() != 1 || overload.parameters().size() != 1) {
      return false;
    }
    DataType parameter = overload.parameters().get(0);
    Term argument = arguments.get(0);
    if (argument instanceof Term.Literal literal) {
      return Literals.fits(literal.kind(), parameter);
    }
    return declaredType(argument)
        .filter(type -> Literals.isAssignable(type, parameter))
        .isPresent();
  }

  /** The type that {@link Terms#typed} would find, without looking inside the term. */
  private Optional<DataType> declaredType(Term term) {
    if (term instanceof Term.ColumnName name) {
      return Optional.of(terms.table().column(name.name()).type());
    }
    if (term instanceof Term.Call call && !call.isAboutCell()) {
      return Optional.of(functions.named(call.function()).get(0).result());
    }
    return term instanceof Term.Hint hint ? Optional.of(hint.type()) : Optional.empty();
  }

  private static @Nullable Bytes apply(
      Term.Call call, Overload overload, List<@Nullable Bytes> arguments) {
    List<Bytes> present = arguments.stream().filter(Objects::nonNull).toList();
    try {
      return present.size() < arguments.size() ? null : overload.body().apply(present);
    } catch (InvalidValueException e) {
      throw invalid("In call to function " + call.function() + ": " + e.getMessage());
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
                  call.function(),
                  column.isPrimaryKey() ? "PRIMARY KEY part " + column : "collections"));
    }
    boolean isTtl = call.function().equals("ttl");
    Value value =
        scope -> {
          if (scope.row() == null || scope.row().elements(column).isEmpty()) {
            return null;
          }
          Cell cell = scope.row().elements(column).get(0).cell();
          return isTtl ? secondsLeft(cell) : Bytes.ofLong(cell.timestamp());
        };
    return new Typed(isTtl ? ScalarType.INT32 : ScalarType.LONG, value);
  }

  private @Nullable Bytes secondsLeft(Cell cell) {
    return cell.ttl() == 0
        ? null
        : Bytes.ofInt((int) Math.max(1, cell.expiresAt() - clock.epochSecond()));
  }
}
