package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Comparator.comparing;

import dev.heirloom.cql.parse.Operator;
import dev.heirloom.cql.parse.Relation;
import dev.heirloom.cql.schema.Column;
import dev.heirloom.cql.schema.CqlTable;
import dev.heirloom.model.Cell;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A WHERE clause, checked against its table and sorted by the kind of column. */
record Where(
    PartitionRestrictions partition,
    TokenRestrictions token,
    ClusteringRestrictions clustering,
    List<Restriction> others) {

  static Where of(List<Relation> relations, TermCompiler terms) {
    TokenRestrictions token = new TokenRestrictions(terms);
    List<Restriction> all = new ArrayList<>();
    for (Relation relation : relations) {
      if (relation.operator() == Operator.NOT_EQ) {
        throw invalid("Unsupported \"!=\" relation: it is allowed only after IF");
      }
      if (relation.subject() instanceof Relation.Place place) {
        all.add(RelationChecker.onPlace(place, relation, terms));
      } else if (relation.subject() instanceof Relation.Columns columns) {
        all.add(RelationChecker.onTuple(columns, relation, terms));
      } else if (relation.subject() instanceof Relation.TokenOf tokenOf) {
        token.add(tokenOf, relation);
      }
    }
    checkConflicts(all);

    return new Where(
        new PartitionRestrictions(terms.table(), inKeyOrder(those(all, Column::isPartitionKey))),
        token,
        new ClusteringRestrictions(terms.table(), inKeyOrder(those(all, Column::isClustering))),
        those(all, column -> !column.isPrimaryKey()));
  }

  /** Whether = leaves the column of the primary key only one value. */
  boolean fixes(Column column) {
    return Stream.concat(partition.all().stream(), clustering.all().stream())
        .anyMatch(
            each ->
                each.operator() == Operator.EQ
                    && each.isListing()
                    && each.columns().contains(column));
  }

  /** A column takes one = or IN, or up to two bounds, or any number of looks at its elements. */
  private static void checkConflicts(List<Restriction> all) {
    Map<String, List<Restriction>> earlier = new HashMap<>();
    for (Restriction next : all) {
      for (Column column : next.columns()) {
        List<Restriction> others = earlier.computeIfAbsent(column.name(), key -> new ArrayList<>());
        if (!others.isEmpty() && !(next.isOnElements() && others.get(0).isOnElements())) {
          others.forEach(other -> checkBounds(column.name(), other.operator(), next.operator()));
          if (!others.get(0).column().equals(next.column())) {
            throw invalid(
                "Column \"%s\" cannot be restricted by two inequalities not starting with the same column"
                    .formatted(column));
          }
        }
        others.add(next);
      }
    }
  }

  /** Refuses two operators on one subject, unless one is a lower bound and one an upper. */
  static void checkBounds(String subject, Operator one, Operator other) {
    if (!one.isRange() || !other.isRange()) {
      throw invalid(
          subject
              + " cannot be restricted by more than one relation if it includes an Equal or a IN");
    }
    if (one.isLowerBound() == other.isLowerBound()) {
      throw invalid(
          "More than one restriction was found for the %s bound on %s"
              .formatted(one.isLowerBound() ? "start" : "end", subject));
    }
  }

  private static List<Restriction> those(List<Restriction> all, Predicate<Column> kind) {
    return all.stream().filter(restriction -> kind.test(restriction.column())).toList();
  }

  private static List<Restriction> inKeyOrder(List<Restriction> ofKey) {
    return ofKey.stream()
        .sorted(comparing(restriction -> restriction.column().position()))
        .toList();
  }

  /** The restrictions on the partition key's columns, in their order. */
  record PartitionRestrictions(CqlTable table, List<Restriction> all) {
    /** The columns that have no = or IN. With none, the partitions are known by their keys. */
    List<Column> unlisted() {
      List<Column> unlisted = new ArrayList<>(table.partitionKey());
      all.stream()
          .filter(Restriction::isListing)
          .map(Restriction::column)
          .forEach(unlisted::remove);
      return unlisted;
    }

    boolean hasIn() {
      return all.stream().anyMatch(restriction -> restriction.operator() == Operator.IN);
    }

    /** The keys, in the order of their values, when no column is {@link #unlisted}. */
    List<Bytes> keys(Scope scope) {
      List<Bytes> keys = new ArrayList<>();
      for (List<Bytes> parts : Combinations.of(all, scope)) {
        keys.add(Cell.checkKey(table.key(parts)));
      }
      return keys;
    }
  }
}
