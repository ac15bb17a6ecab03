package dev.heirloom.cql.plan;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Result;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Table;
import dev.heirloom.model.Timestamps;
import dev.heirloom.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One modification, or a batch of them, which is applied as one write to the store. */
final class BatchPlan {
  private final Store store;
  private final Timestamps clock;
  private final List<ModificationPlan> writes;
  private final @Nullable Batch batch;
  private final @Nullable Value timestamp;
  private final boolean conditional;

  /**
   * Checks that the writes may go together.
   *
   * @param batch null for a statement on its own
   * @param timestamp the batch's own
   */
  BatchPlan(
      Store store,
      Timestamps clock,
      List<ModificationPlan> writes,
      @Nullable Batch batch,
      @Nullable Value timestamp) {
    this.store = store;
    this.clock = clock;
    this.writes = writes;
    this.batch = batch;
    this.timestamp = timestamp;
    this.conditional = writes.stream().anyMatch(write -> write.statement().isConditional());
    if (batch != null) {
      checkCounters(batch.kind());
      checkTimestamps();
    }
  }

  Result run(Scope scope, Consistency consistency) {
    if (conditional) {
      return new ConditionalWrite(store, writes, scope)
          .run(consistency.forConditionalCommit(), batch != null);
    }
    long now = ModificationPlan.timestampOf(timestamp, clock.next(), scope);
    MutationCollector mutations = new MutationCollector();
    ModificationPlan.Reader reader =
        (table, key, selection) -> store.read(table, key, selection, consistency.forRead());
    for (ModificationPlan write : writes) {
      Table table = write.table().stored();
      if (table.isCounter()) {
        consistency.forCounterWrite(table);
      }
      write.addTo(mutations, now, reader, scope);
    }
    boolean logged = batch != null && batch.kind() == Batch.Kind.LOGGED;
    store.write(
        mutations.all(),
        logged ? Store.Atomicity.ALL_ROWS : Store.Atomicity.EACH_ROW,
        consistency.forWrite());
    return Result.DONE;
  }

  private void checkCounters(Batch.Kind kind) {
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
