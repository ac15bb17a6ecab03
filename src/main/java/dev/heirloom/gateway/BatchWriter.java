package dev.heirloom.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.DefaultBatchType;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.heirloom.gateway.ClusterSchema.Route;
import dev.heirloom.gateway.CqlBuilder.View;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RequestException.Kind;
import dev.heirloom.model.RowMutation;
import dev.heirloom.model.Table;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletionStage;

/** Sends mutations: a batch for each row, in parallel, or one logged batch for them all. */
record BatchWriter(ClusterSession cluster, GatewayCatalog catalog) {
  static final String BATCH_LIMIT_ADVICE =
      "Thrift clients such as JanusGraph send far larger atomic batches: in cassandra.yaml, set"
          + " batch_size_fail_threshold: 16MiB (before 4.1, batch_size_fail_threshold_in_kb: 16384)";

  /** Cassandra applies a batch within one of these as a whole, and without its batch log. */
  private record Partition(String keyspace, Bytes key, boolean counters) {}

  /** Statements that go in one request. */
  private record Request(ClusterSession session, Statement<?> statement) {}

  void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency) {
    Map<UUID, Route> routes = new HashMap<>();
    for (RowMutation mutation : mutations) {
      routes.computeIfAbsent(mutation.table().id(), id -> catalog.route(mutation.table()));
    }
    sendAll(requests(statementsOf(mutations, routes), atomicity, consistency));
    try {
      followChangedRoutes(mutations, routes, consistency);
    } catch (RequestException e) {
      throw DriverErrors.partly(e, "the write reached the family's old table");
    }
  }

  /**
   * A family may have gained a table or an index while the write was under way, and the copy that
   * fills it may have passed this row already. So the schema is looked at again afterwards.
   */
  private void followChangedRoutes(
      List<RowMutation> mutations, Map<UUID, Route> used, Consistency consistency) {
    boolean mayMove = used.values().stream().anyMatch(route -> route.first().stored().isSuper());
    ClusterSchema now = mayMove ? catalog.confirmed() : catalog.current();
    used.values().removeIf(route -> isStillRight(route, now));
    if (!used.isEmpty()) {
      // Only a family that moves can have counters here, and those must not be added to twice.
      used.values().stream()
          .map(route -> route.first().table())
          .filter(Table::isCounter)
          .findAny()
          .ifPresent(this::refusePaused);
      write(
          mutations.stream().filter(mutation -> used.containsKey(mutation.table().id())).toList(),
          Atomicity.EACH_ROW,
          consistency);
    }
  }

  private static boolean isStillRight(Route used, ClusterSchema now) {
    Table table = used.first().table();
    return !now.isFamily(table) || now.route(table).equals(used) || used.covers(now.route(table));
  }

  private Map<Partition, List<CqlBuilder>> statementsOf(
      List<RowMutation> mutations, Map<UUID, Route> routes) {
    Map<Partition, List<CqlBuilder>> partitions = new LinkedHashMap<>();
    for (RowMutation mutation : mutations) {
      Route route = requireNonNull(routes.get(mutation.table().id()));
      boolean counters = mutation.table().isCounter();
      if (counters && route.second() != null) {
        refusePaused(mutation.table());
      }
      Partition partition = new Partition(mutation.table().keyspace(), mutation.key(), counters);
      for (FamilyMapping family : route.written()) {
        partitions
            .computeIfAbsent(partition, absent -> new ArrayList<>())
            .addAll(new RowStatements(family, mutation.key(), !counters).of(mutation.changes()));
      }
    }
    partitions.values().removeIf(List::isEmpty);
    return partitions;
  }

  private void refusePaused(Table table) {
    throw cluster.logged(
        new RequestException(
            Kind.UNAVAILABLE,
            "Writes to "
                + table
                + " are paused until heirloom upgrade-prepare has copied its counters"));
  }

  private List<Request> requests(
      Map<Partition, List<CqlBuilder>> partitions, Atomicity atomicity, Consistency consistency) {
    List<Request> requests = new ArrayList<>();
    if (atomicity == Atomicity.EACH_ROW || partitions.size() <= 1) {
      partitions.forEach(
          (partition, statements) -> {
            DefaultBatchType type =
                partition.counters ? DefaultBatchType.COUNTER : DefaultBatchType.UNLOGGED;
            for (List<CqlBuilder> together : bySession(statements)) {
              (atomicity == Atomicity.EACH_ROW ? Batches.inParts(together) : List.of(together))
                  .forEach(part -> requests.add(request(type, part, consistency)));
            }
          });
    } else if (partitions.keySet().stream().anyMatch(Partition::counters)) {
      throw RequestException.invalid(
          "Cassandra cannot change counters and other rows atomically; use batch_mutate");
    } else {
      List<CqlBuilder> all = partitions.values().stream().flatMap(List::stream).toList();
      bySession(all)
          .forEach(part -> requests.add(request(DefaultBatchType.LOGGED, part, consistency)));
    }
    if (atomicity == Atomicity.ALL_ROWS && requests.size() > 1) {
      throw RequestException.invalid(
          "CQL cannot change a compact static family atomically with a super family or a name that"
              + " lacks components; use batch_mutate, or run heirloom upgrade-prepare");
    }
    return requests;
  }

  /** All the statements together, unless some need the one session and some the other. */
  private static Collection<List<CqlBuilder>> bySession(List<CqlBuilder> statements) {
    return anyNeeds(View.NON_COMPACT, statements) && anyNeeds(View.COMPACT, statements)
        ? statements.stream()
            .collect(groupingBy(statement -> statement.view() == View.NON_COMPACT))
            .values()
        : List.of(statements);
  }

  private static boolean anyNeeds(View view, List<CqlBuilder> statements) {
    return statements.stream().anyMatch(statement -> statement.view() == view);
  }

  private Request request(
      DefaultBatchType type, List<CqlBuilder> statements, Consistency consistency) {
    ClusterSession session =
        cluster.showing(anyNeeds(View.NON_COMPACT, statements) ? View.NON_COMPACT : View.COMPACT);
    return new Request(
        session,
        Batches.of(session, type, statements)
            .setConsistencyLevel(DriverValues.level(consistency))
            .setIdempotent(type != DefaultBatchType.COUNTER));
  }

  /** Sends no more after a failure, but waits for those under way, to say truly what happened. */
  private void sendAll(List<Request> requests) {
    List<RequestException> failures = new ArrayList<>();
    Cursor<CompletionStage<AsyncResultSet>> answers =
        Cursors.ahead(
            Cursor.over(requests)
                .filter(request -> failures.isEmpty())
                .map(request -> request.session.send(request.statement)));
    boolean anyWritten = false;
    for (var answer = answers.next(); answer != null; answer = answers.next()) {
      try {
        cluster.await(answer);
        anyWritten = true;
      } catch (RequestException e) {
        failures.add(withAdvice(e));
        anyWritten |= e.kind() == Kind.TIMED_OUT || e.kind() == Kind.STORAGE_FAILURE;
      }
    }
    if (!failures.isEmpty()) {
      throw anyWritten && requests.size() > 1
          ? DriverErrors.partly(failures.get(0), "other parts of the batch may have been written")
          : failures.get(0);
    }
  }

  /** Cassandra has no code for this refusal, only these words. */
  static RequestException withAdvice(RequestException failure) {
    return "Batch too large".equals(failure.getMessage())
        ? new RequestException(failure.kind(), "Batch too large. " + BATCH_LIMIT_ADVICE, failure)
        : failure;
  }
}
