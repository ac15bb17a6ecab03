package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Modification.Action;
import dev.heirloom.cql.parse.Modification.Assignment;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.model.RequestException;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.CollectionType.Kind;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.UserType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Decides what each form of assignment means for each type of column. */
record AssignmentCompiler(TermCompiler terms, boolean deleting) {

  List<CompiledAssignment> compile(List<Assignment> assignments) {
    Map<String, Boolean> replaced = new HashMap<>();
    for (Assignment assignment : assignments) {
      boolean replaces = assignment.action() == Action.SET && assignment.place().isWhole();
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
      throw invalid(
          "PRIMARY KEY part " + column + (deleting ? " cannot be deleted" : " found in SET part"));
    }
    Term element = assignment.place().element();
    String field = assignment.place().field();
    if (field != null) {
      return onField(column, field, assignment.operand());
    }
    if (column.isMultiCell() && column.type() instanceof UserType type) {
      return onUserType(column, type, assignment);
    }
    if (column.isMultiCell()) {
      CollectionType type = column.collection().orElseThrow();
      return element == null
          ? onCollection(column, type, assignment)
          : onElement(column, type, element, assignment.operand());
    }
    boolean isCounter = column.type() == ScalarType.COUNTER;
    if (element == null && assignment.action() == Action.SET) {
      if (isCounter && !deleting) {
        throw invalid(
            "Cannot set the value of counter column "
                + column
                + " (counters can only be incremented/decremented, not set)");
      }
      Value value = terms.compile(assignment.operand(), column);
      return blind(column, value, (row, scope) -> row.set(column, value.in(scope)));
    }
    if (element != null || !isCounter || assignment.action() == Action.PREPEND) {
      throw misfit(column);
    }
    return onCounter(column, assignment);
  }

  private CompiledAssignment onField(Column column, String field, Term operand) {
    if (!column.isMultiCell()) {
      throw misfit(column);
    }
    int position = column.fieldPosition(field);
    Bytes key = Column.fieldKey(position);
    Value value = terms.compile(operand, column + "." + field, column.type().parts().get(position));
    return blind(column, value, (row, scope) -> row.setElement(column, key, value.in(scope)));
  }

  private CompiledAssignment onUserType(Column column, UserType type, Assignment assignment) {
    if (assignment.action() != Action.SET || !assignment.place().isWhole()) {
      throw misfit(column);
    }
    Value whole = terms.compile(assignment.operand(), column);
    return blind(
        column,
        whole,
        (row, scope) -> {
          row.clear(column, deleting);
          List<@Nullable Bytes> fields =
              type.decode(requireNonNullElse(whole.in(scope), Bytes.EMPTY));
          for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i) != null) {
              row.setElement(column, Column.fieldKey(i), fields.get(i));
            }
          }
        });
  }

  private CompiledAssignment onCounter(Column column, Assignment assignment) {
    Value amount = terms.compile(assignment.operand(), column);
    boolean subtract = assignment.action() == Action.SUBTRACT;
    return blind(
        column,
        amount,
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

    if (action == Action.SUBTRACT) {
      return removal(column, type, assignment.operand());
    }
    if (action == Action.PREPEND && type.kind() != Kind.LIST) {
      throw misfit(column);
    }
    Value operand = terms.compile(assignment.operand(), column);
    return blind(
        column,
        operand,
        (row, scope) -> {
          if (action == Action.SET) {
            row.clear(column, deleting);
          }
          addAll(row, column, items(operand, type, scope), action == Action.PREPEND);
        });
  }

  /** A list sorts by time. Prepending counts back from 1970, so that later means further ahead. */
  private void addAll(CqlRowEditor row, Column column, List<Bytes> items, boolean prepend) {
    if (column.is(Kind.LIST)) {
      long now = terms.clock().next();
      row.addToList(column, items, prepend ? -now : now);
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
      Value keys = terms.compile(operand, column.name(), keySet);
      return blind(
          column,
          keys,
          (row, scope) ->
              items(keys, keySet, scope).forEach(key -> row.setElement(column, key, null)));
    }
    Value values = terms.compile(operand, column);
    return new CompiledAssignment(
        column,
        values,
        true,
        (row, scope) -> {
          Set<Bytes> unwanted = new TreeSet<>(items(values, type, scope));
          for (var element : Map.copyOf(row.list(column)).entrySet()) {
            if (unwanted.contains(element.getValue())) {
              row.setElement(column, element.getKey(), null);
            }
          }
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
      return blind(
          column,
          value,
          (row, scope) ->
              row.setElement(column, key.required(scope, "a key of " + column), value.in(scope)));
    }
    Value index = terms.compile(element, "idx(" + column + ")", ScalarType.INT32);
    return new CompiledAssignment(
        column,
        value,
        true,
        (row, scope) -> {
          List<Bytes> elements = List.copyOf(row.list(column).keySet());
          long position = index.number(scope, "list index");
          if (elements.isEmpty()) {
            throw invalid(
                "Attempted to %s a list which is null"
                    .formatted(deleting ? "delete an element from" : "set an element on"));
          }
          if (position < 0 || position >= elements.size()) {
            throw invalid(
                "List index %d out of bound, list has size %d"
                    .formatted(position, elements.size()));
          }
          row.setElement(column, elements.get((int) position), value.in(scope));
        });
  }

  /** An assignment whose effect does not depend on what is stored. */
  private static CompiledAssignment blind(
      Column column, Value operand, BiConsumer<CqlRowEditor, Scope> effect) {
    return new CompiledAssignment(column, operand, false, effect);
  }

  /** The items of a collection operand, where null counts as empty. */
  private static List<Bytes> items(Value collection, CollectionType type, Scope scope) {
    return type.decode(requireNonNullElse(collection.in(scope), Bytes.EMPTY));
  }

  private static RequestException misfit(Column column) {
    return invalid(
        "Invalid operation for column %s of type %s"
            .formatted(column, CqlTypes.nameOf(column.type())));
  }

  /**
   * One checked assignment.
   *
   * @param operand if the client leaves it unset, the assignment does nothing
   * @param readsList whether its effect depends on the list that is stored
   */
  record CompiledAssignment(
      Column column, Value operand, boolean readsList, BiConsumer<CqlRowEditor, Scope> effect) {}
}
