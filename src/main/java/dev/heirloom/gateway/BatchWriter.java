package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.cql.AsyncResultSet;
import com.datastax.oss.driver.api.core.cql.BatchType;
import com.datastax.oss.driver.api.core.cql.Statement;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RowMutation;
import dev.heirloom.store.Cursor;
import dev.heirloom.store.Store.Atomicity;
import dev.heirloom.type.Bytes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;

/** Sends mutations: a batch for each row, in parallel, or one logged batch for them all. */
record BatchWriter(ClusterSession cluster, GatewayCatalog catalog) {
  /** Cassandra applies a batch within one of these as a whole, and without its batch log. */
  private record Partition(String keyspace, Bytes key, boolean counters) {}

  void write(List<RowMutation> mutations, Atomicity atomicity, Consistency consistency) {
    Map<Partition, List<CqlBuilder>> partitions = statementsOf(mutations);
    List<Statement<?>> requests = new ArrayList<>();
    if (atomicity == Atomicity.EACH_ROW || partitions.size() <= 1) {
      partitions.forEach(
          (partition, statements) ->
              requests.add(
                  request(
                      partition.counters ? BatchType.COUNTER : BatchType.UNLOGGED,
                      statements,
                      consistency)));
    } else if (partitions.keySet().stream().anyMatch(Partition::counters)) {
      throw RequestException.invalid(
          "Cassandra cannot change counters and other rows atomically; use batch_mutate");
    } else {
      List<CqlBuilder> all = partitions.values().stream().flatMap(List::stream).toList();
      requests.add(request(BatchType.LOGGED, all, consistency));
    }
    sendAll(requests);
  }

  private Map<Partition, List<CqlBuilder>> statementsOf(List<RowMutation> mutations) {
    Map<Partition, List<CqlBuilder>> partitions = new LinkedHashMap<>();
    for (RowMutation mutation : mutations) {
      boolean counters = mutation.table().isCounter();
      Partition partition = new Partition(mutation.table().keyspace(), mutation.key(), counters);
      RowStatements row =
          new RowStatements(catalog.family(mutation.table()), mutation.key(), !counters);
      partitions
          .computeIfAbsent(partition, absent -> new ArrayList<>())
          .addAll(row.of(mutation.changes()));
    }
    partitions.values().removeIf(List::isEmpty);
    return partitions;
  }

  private Statement<?> request(
      BatchType type, List<CqlBuilder> statements, Consistency consistency) {
    return cluster
        .batch(type, statements)
        .setConsistencyLevel(DriverValues.level(consistency))
        .setIdempotent(!type.equals(BatchType.COUNTER));
  }

  /** Sends no more after a failure, but waits for those under way, to say truly what happened. */
  private void sendAll(List<Statement<?>> requests) {
    List<RequestException> failures = new ArrayList<>();
    Cursor<CompletionStage<AsyncResultSet>> answers =
        Cursors.ahead(
            Cursor.over(requests).filter(request -> failures.isEmpty()).map(cluster::send));
    boolean anyWritten = false;
    for (var answer = answers.next(); answer != null; answer = answers.next()) {
      try {
        ClusterSession.await(answer);
        anyWritten = true;
      } catch (RequestException e) {
        failures.add(e);
        anyWritten |= e.kind() == RequestException.Kind.TIMED_OUT;
      }
    }
    if (!failures.isEmpty()) {
      throw anyWritten && requests.size() > 1
          ? DriverErrors.partly(failures.get(0), "other rows of the batch may have been written")
          : failures.get(0);
    }
  }
}
