package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.CqlTypes;
import dev.heirloom.cql.parse.Term;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Timestamps;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.TupleType;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks the terms of one statement on one table, and turns them into {@link Value}s. */
final class TermCompiler {
  private final CqlTable table;
  private final Partitioner partitioner;
  private final Timestamps clock;
  private final Variables variables;
  private final @Nullable Mentions mentions;

  TermCompiler(CqlTable table, Partitioner partitioner, Timestamps clock, Variables variables) {
    this(table, partitioner, clock, variables, null);
  }

  private TermCompiler(
      CqlTable table,
      Partitioner partitioner,
      Timestamps clock,
      Variables variables,
      @Nullable Mentions mentions) {
    this.table = table;
    this.partitioner = partitioner;
    this.clock = clock;
    this.variables = variables;
    this.mentions = mentions;
  }

  /** For a query's selection, whose terms alone may name columns and aggregates. */
  TermCompiler selecting(Mentions gathered) {
    return new TermCompiler(table, partitioner, clock, variables, gathered);
  }

  CqlTable table() {
    return table;
  }

  Partitioner partitioner() {
    return partitioner;
  }

  /** A term for a column. */
  Value compile(Term term, Column column) {
    return compile(term, column.name(), column.type());
  }

  /** A term of the given type. Errors and unnamed markers call it {@code receiver}. */
  Value compile(Term term, String receiver, DataType type) {
    if (term instanceof Term.Literal literal) {
      Bytes value = Literals.parse(literal, receiver, type);
      return scope -> value;
    }
    if (term instanceof Term.Marker marker) {
      variables.declare(marker, receiver, type);
      return scope -> sorted(scope.arguments().get(marker.index()), type);
    }
    if (term instanceof Term.Collection collection) {
      return collection(collection, receiver, type);
    }
    if (term instanceof Term.Tuple tuple) {
      return tuple(tuple, receiver, type);
    }
    if (term instanceof Term.Null) {
      return scope -> null;
    }
    return typed(term, receiver).as(type, term, receiver);
  }

  /** Like {@link #compile(Term, String, DataType)}, for a clause that may be left out. */
  @Nullable Value optional(@Nullable Term term, String receiver, DataType type) {
    return term == null ? null : compile(term, receiver, type);
  }

  /** A value that has a type of its own. */
  record Typed(DataType type, Value value) {
    /** The value, if it may stand where {@code wanted} is. An error quotes its {@code source}. */
    Value as(DataType wanted, Term source, String receiver) {
      if (!Literals.isAssignable(type, wanted)) {
        throw invalid(
            "Type error: %.80s is of type %s, and %s is of type %s"
                .formatted(source, CqlTypes.nameOf(type), receiver, CqlTypes.nameOf(wanted)));
      }
      return value;
    }
  }

  /** A term whose type follows from itself: a column, a call or a hint. */
  Typed typed(Term term, String receiver) {
    if (term instanceof Term.ColumnName name) {
      Column column = column(name);
      return new Typed(
          column.type().unreversed(),
          scope -> scope.row() == null ? null : scope.row().value(column));
    }
    if (term instanceof Term.Hint hint) {
      return new Typed(hint.type(), compile(hint.term(), receiver, hint.type()));
    }
    if (term instanceof Term.Call call) {
      return new CallResolver(this, clock).compile(call);
    }
    throw invalid("Cannot infer the type of %.80s; state it, as in (int) 1".formatted(term));
  }

  /** What follows IN: its choices, each of the given type or null. */
  Function<Scope, List<@Nullable Bytes>> choices(Term operand, String name, DataType type) {
    if (operand instanceof Term.Tuple tuple) {
      List<Value> choices = tuple.items().stream().map(item -> compile(item, name, type)).toList();
      return scope -> evaluate(choices, scope);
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
    if (mentions == null) {
      throw invalid(refusal);
    }
    return mentions;
  }

  private Value collection(Term.Collection literal, String receiver, DataType type) {
    boolean emptyBraces = literal.items().isEmpty() && literal.kind() == CollectionType.Kind.SET;
    CollectionType.Kind alternative = emptyBraces ? CollectionType.Kind.MAP : literal.kind();
    if (!(type.unreversed() instanceof CollectionType collection)
        || (collection.kind() != literal.kind() && collection.kind() != alternative)) {
      throw misfit(literal.kind().name().toLowerCase(Locale.ROOT), receiver, type);
    }
    List<Value> items = new ArrayList<>();
    for (Term item : literal.items()) {
      items.add(compile(item, "value(" + receiver + ")", collection.itemType(items.size())));
    }
    return scope -> {
      List<Bytes> values =
          items.stream().map(item -> item.required(scope, "an element of " + receiver)).toList();
      return sorted(collection.encode(values), collection);
    };
  }

  private Value tuple(Term.Tuple literal, String receiver, DataType type) {
    if (!(type.unreversed() instanceof TupleType tuple)
        || literal.items().size() > tuple.types().size()) {
      throw misfit("tuple", receiver, type);
    }
    List<Value> fields = new ArrayList<>();
    for (Term item : literal.items()) {
      int i = fields.size();
      fields.add(compile(item, receiver + "[" + i + "]", tuple.types().get(i)));
    }
    return scope -> TupleType.encode(evaluate(fields, scope));
  }

  /** A set or a map with its keys in order, and each only once. Other values stay as they are. */
  private static @Nullable Bytes sorted(@Nullable Bytes value, DataType type) {
    if (value == null
        || !(type.unreversed() instanceof CollectionType collection)
        || collection.kind() == CollectionType.Kind.LIST) {
      return value;
    }
    List<Bytes> items = collection.decode(value);
    int arity = collection.kind().arity();
    Map<Bytes, List<Bytes>> elements = new TreeMap<>(collection.cellKeyType());
    for (int i = 0; i < items.size(); i += arity) {
      elements.put(items.get(i), items.subList(i, i + arity));
    }
    return collection.encode(elements.values().stream().flatMap(List::stream).toList());
  }

  /** The value of each in turn. */
  static List<@Nullable Bytes> evaluate(List<Value> values, Scope scope) {
    List<@Nullable Bytes> results = new ArrayList<>(values.size());
    for (Value value : values) {
      results.add(value.in(scope));
    }
    return results;
  }

  private static RequestException misfit(String shape, String receiver, DataType type) {
    return invalid(
        "Invalid %s literal for %s of type %s".formatted(shape, receiver, CqlTypes.nameOf(type)));
  }

  /** What a query's selectors ask of its rows, gathered as they are compiled. */
  record Mentions(Set<Column> columns, List<Aggregation> aggregations) {
    /** One call of an aggregate. Its place in the list is its place in {@link Scope#totals}. */
    record Aggregation(Aggregate function, DataType resultType, Value argument) {}

    Mentions() {
      this(new LinkedHashSet<>(), new ArrayList<>());
    }
  }
}
