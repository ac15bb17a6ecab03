package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Modification.Action;
import dev.heirloom.cql.parse.Modification.Assignment;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CollectionType.Kind;
import dev.heirloom.type.ScalarType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Decides what each form of assignment means for each type of column. */
final class AssignmentCompiler {
  private final TermCompiler terms;
  private final Timestamps clock;
  private final boolean deleting;

  AssignmentCompiler(TermCompiler terms, Timestamps clock, boolean deleting) {
    this.terms = terms;
    this.clock = clock;
    this.deleting = deleting;
  }

  List<CompiledAssignment> compile(List<Assignment> assignments) {
    Map<String, Boolean> replaced = new HashMap<>();
    for (Assignment assignment : assignments) {
      boolean replaces = assignment.action() == Action.SET && assignment.place().element() == null;
      Boolean earlier = replaced.put(assignment.place().column(), replaces);
      if (earlier != null && (earlier || replaces) && !deleting) {
        throw invalid("Multiple incompatible setting of column " + assignment.place().column());
      }
    }
    return assignments.stream().map(this::compile).toList();
  }

  private CompiledAssignment compile(Assignment assignment) {
    Column column = terms.table().column(assignment.place().column());
    if (column.isPrimaryKey()) {
      throw invalid("PRIMARY KEY part " + column + " cannot be set or deleted");
    }
    Term element = assignment.place().element();
    if (column.isMultiCell()) {
      CollectionType type = column.collection().orElseThrow();
      return element == null
          ? onCollection(column, type, assignment)
          : onElement(column, type, element, assignment.operand());
    }
    boolean isCounter = column.type() == ScalarType.COUNTER;
    if (element == null && assignment.action() == Action.SET) {
      if (isCounter && !deleting) {
        throw invalid("Cannot set the value of counter column " + column + "; add to it instead");
      }
      Value value = terms.compile(assignment.operand(), column);
      return CompiledAssignment.blind(column, (row, scope) -> row.set(column, value.in(scope)));
    }
    if (element != null || !isCounter || assignment.action() == Action.PREPEND) {
      throw misfit(column);
    }
    return onCounter(column, assignment);
  }

  private CompiledAssignment onCounter(Column column, Assignment assignment) {
    Value amount = terms.compile(assignment.operand(), column);
    boolean subtract = assignment.action() == Action.SUBTRACT;
    return CompiledAssignment.blind(
        column,
        (row, scope) -> {
          long delta = amount.number(scope, "counter increment");
          if (subtract && delta == Long.MIN_VALUE) {
            throw invalid("The negation of " + delta + " overflows a counter");
          }
          row.increment(column, subtract ? -delta : delta);
        });
  }

  private CompiledAssignment onCollection(
      Column column, CollectionType type, Assignment assignment) {
    Action action = assignment.action();
    if (deleting) {
      return CompiledAssignment.blind(column, (row, scope) -> row.deleteElements(column));
    }
    if (action == Action.SUBTRACT) {
      return removal(column, type, assignment.operand());
    }
    if (action == Action.PREPEND && type.kind() != Kind.LIST) {
      throw misfit(column);
    }
    Function<Scope, List<Bytes>> items = items(assignment.operand(), column, type);
    return CompiledAssignment.blind(
        column,
        (row, scope) -> {
          if (action == Action.SET) {
            row.clearForReplacing(column);
          }
          addAll(row, column, items.apply(scope), action == Action.PREPEND);
        });
  }

  /** A list sorts by time. Prepending counts back from 1970, so that later means further ahead. */
  private void addAll(CqlRowEditor row, Column column, List<Bytes> items, boolean prepend) {
    if (column.is(Kind.LIST)) {
      row.addToList(column, items, prepend ? -clock.next() : clock.next());
    } else if (column.is(Kind.SET)) {
      items.forEach(member -> row.setElement(column, member, Bytes.EMPTY));
    } else {
      for (int i = 0; i < items.size(); i += 2) {
        row.setElement(column, items.get(i), items.get(i + 1));
      }
    }
  }

  private CompiledAssignment removal(Column column, CollectionType type, Term operand) {
    if (type.kind() != Kind.LIST) {
      CollectionType keySet =
          new CollectionType(Kind.SET, List.of(type.cellKeyType()), column.is(Kind.MAP));
      Function<Scope, List<Bytes>> keys = items(operand, column, keySet);
      return CompiledAssignment.blind(
          column,
          (row, scope) -> keys.apply(scope).forEach(key -> row.setElement(column, key, null)));
    }
    Function<Scope, List<Bytes>> values = items(operand, column, type);
    return new CompiledAssignment(
        column,
        true,
        (row, scope) -> {
          Set<Bytes> unwanted = new TreeSet<>(values.apply(scope));
          Map.copyOf(row.list(column))
              .forEach(
                  (key, value) -> {
                    if (unwanted.contains(value)) {
                      row.setElement(column, key, null);
                    }
                  });
        });
  }

  private CompiledAssignment onElement(
      Column column, CollectionType type, Term element, Term operand) {
    if (type.kind() == Kind.SET && !deleting) {
      throw misfit(column);
    }
    Value value = terms.compile(operand, "value(" + column + ")", type.cellValueType());
    if (type.kind() != Kind.LIST) {
      Value key = terms.compile(element, "key(" + column + ")", type.cellKeyType());
      return CompiledAssignment.blind(
          column,
          (row, scope) ->
              row.setElement(column, key.required(scope, "a key of " + column), value.in(scope)));
    }
    Value index = terms.compile(element, "idx(" + column + ")", ScalarType.INT32);
    return new CompiledAssignment(
        column,
        true,
        (row, scope) -> {
          List<Bytes> elements = List.copyOf(row.list(column).keySet());
          long position = index.number(scope, "list index");
          if (position < 0 || position >= elements.size()) {
            throw invalid(
                "List index %d out of bound, list has size %d"
                    .formatted(position, elements.size()));
          }
          row.setElement(column, elements.get((int) position), value.in(scope));
        });
  }

  /** The items of a collection operand, where null counts as empty. */
  private Function<Scope, List<Bytes>> items(Term operand, Column column, CollectionType type) {
    Value collection = terms.compile(operand, column.name(), type);
    return scope -> type.decode(Objects.requireNonNullElse(collection.in(scope), Bytes.EMPTY));
  }

  private static RequestException misfit(Column column) {
    return invalid(
        "Invalid operation for column %s of type %s"
            .formatted(column, CqlTypes.nameOf(column.type())));
  }

  /**
   * One checked assignment.
   *
   * @param readsList whether its effect depends on the list that is stored
   */
  record CompiledAssignment(
      Column column, boolean readsList, BiConsumer<CqlRowEditor, Scope> effect) {
    static CompiledAssignment blind(Column column, BiConsumer<CqlRowEditor, Scope> effect) {
      return new CompiledAssignment(column, false, effect);
    }
  }
}
