package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.cql.plan.ModificationPlan.BoundWrite;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One modification, or a batch of them, which is applied as one write to the store. */
final class BatchPlan {
  private final Store store;
  private final Timestamps clock;
  private final List<ModificationPlan> writes;
  private final Batch.@Nullable Kind kind;
  private final @Nullable Value timestamp;
  private final boolean conditional;

  /**
   * Checks that the writes may go together.
   *
   * @param kind null for a statement on its own
   * @param timestamp the batch's own
   */
  BatchPlan(
      Store store,
      Timestamps clock,
      List<ModificationPlan> writes,
      Batch.@Nullable Kind kind,
      @Nullable Value timestamp) {
    this.store = store;
    this.clock = clock;
    this.writes = writes;
    this.kind = kind;
    this.timestamp = timestamp;
    this.conditional = writes.stream().anyMatch(write -> write.statement().isConditional());
    if (kind != null) {
      checkCounters();
      checkTimestamps();
    }
  }

  /** Runs the writes of one text, which share its bind markers. */
  Result run(Scope scope, QueryOptions options) {
    return run(Collections.nCopies(writes.size(), scope), options);
  }

  /** Runs each write with its own values. */
  Result run(List<Scope> scopes, QueryOptions options) {
    List<BoundWrite> bound = new ArrayList<>(writes.size());
    writes.forEach(write -> bound.add(write.bind(scopes.get(bound.size()), options)));
    if (conditional) {
      return new ConditionalWrite(store, bound, options).run(kind != null);
    }
    if (bound.isEmpty()) {
      return Result.DONE;
    }
    Consistency consistency = options.consistency();
    long now =
        ModificationPlan.timestampOf(
            timestamp, options.timestamp().orElseGet(clock::next), scopes.get(0));
    MutationCollector mutations = new MutationCollector();
    ModificationPlan.Reader reader =
        (table, key, selection) -> store.read(table, key, selection, consistency.forRead());
    for (BoundWrite write : bound) {
      Table table = write.plan().table().stored();
      if (table.isCounter()) {
        consistency.forCounterWrite(table);
      }
      write.plan().addTo(mutations, now, reader, write.scope());
    }
    boolean logged = kind == Batch.Kind.LOGGED;
    store.write(
        mutations.all(),
        logged ? Store.Atomicity.ALL_ROWS : Store.Atomicity.EACH_ROW,
        consistency.forWrite());
    return Result.DONE;
  }

  private void checkCounters() {
    long counters = writes.stream().filter(write -> write.table().stored().isCounter()).count();
    if (counters < writes.size() && kind == Batch.Kind.COUNTER) {
      throw invalid("Cannot include non-counter statement in a counter batch");
    }
    if (counters > 0 && kind == Batch.Kind.LOGGED) {
      throw invalid("Cannot include a counter statement in a logged batch");
    }
    if (counters > 0 && counters < writes.size()) {
      throw invalid("Counter and non-counter mutations cannot exist in the same batch");
    }
    if (counters > 0 && timestamp != null) {
      throw invalid("Cannot provide custom timestamp for a BATCH containing counters");
    }
  }

  private void checkTimestamps() {
    boolean ownTimestamps =
        writes.stream().anyMatch(write -> write.statement().using().timestamp() != null);
    if (ownTimestamps && timestamp != null) {
      throw invalid("Timestamp must be set either on BATCH or individual statements");
    }
    if (conditional && (ownTimestamps || timestamp != null)) {
      throw invalid("Cannot provide custom timestamp for conditional BATCH");
    }
  }
}
