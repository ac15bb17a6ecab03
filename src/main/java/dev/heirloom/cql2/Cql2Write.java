package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.cql.plan.MutationCollector;
import dev.heirloom.cql2.Cql2Call.FamilyName;
import dev.heirloom.cql2.Cql2Call.Operand;
import dev.heirloom.family.FamilyValidator;
import dev.heirloom.model.Change;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.Permissions.Right;
import dev.heirloom.model.Slice;
import dev.heirloom.model.Table;
import dev.heirloom.store.Store;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * An INSERT, an UPDATE or a DELETE.
 *
 * @param edits none to delete whole rows
 */
record Cql2Write(
    FamilyName family, Using using, List<Edit> edits, Operand keyName, List<Operand> keys) {

  /**
   * What follows USING.
   *
   * @param ttl 0 or less for the family's default
   */
  record Using(@Nullable Consistency level, @Nullable Long timestamp, int ttl) {}

  enum Action {
    SET,
    ADD,
    SUBTRACT,
    DELETE
  }

  /** What a statement does to one column. */
  record Edit(Action action, Operand name, Operand value) {
    static Edit setting(Operand name, Operand value) {
      return new Edit(Action.SET, name, value);
    }

    static Edit adding(Operand name, Operand amount, boolean subtracts) {
      return new Edit(subtracts ? Action.SUBTRACT : Action.ADD, name, amount);
    }

    static Edit deleting(Operand name) {
      return new Edit(Action.DELETE, name, Operand.EMPTY);
    }
  }

  static Cql2Statement batch(Using using, List<Cql2Write> writes) {
    if (using.ttl != 0) {
      throw invalid("Global TTL on the BATCH statement is not supported.");
    }
    for (Cql2Write write : writes) {
      if (write.using.level != null) {
        throw invalid("Consistency level must be set on the BATCH, not individual statements");
      }
      if (using.timestamp != null && write.using.timestamp != null) {
        throw invalid("Timestamp must be set either on BATCH or individual statements");
      }
    }
    return together(writes, using.level, using.timestamp);
  }

  /** Checks all the writes before it applies any. */
  static Cql2Statement together(
      List<Cql2Write> writes, @Nullable Consistency level, @Nullable Long timestamp) {
    Consistency consistency = requireNonNullElse(level, Consistency.ONE).forWrite();

    return call -> {
      MutationCollector mutations = new MutationCollector();
      writes.forEach(write -> write.collect(mutations, call, consistency, timestamp));
      call.store().write(mutations.all(), Store.Atomicity.EACH_ROW, consistency);
      return Cql2Statement.Answer.DONE;
    };
  }

  private void collect(
      MutationCollector mutations,
      Cql2Call call,
      Consistency consistency,
      @Nullable Long batchTimestamp) {
    FamilyValidator target = call.family(family, Right.WRITE);
    Table table = target.table();
    Cql2Call.requireKeyName(keyName, table);
    if (table.isCounter()) {
      consistency.forCounterWrite(table);
    }
    Long given = batchTimestamp == null ? using.timestamp : batchTimestamp;
    // A counter is stamped by the server, so its deletion must be too.
    long timestamp = given == null || table.isCounter() ? call.clock().next() : given;
    Map<Bytes, Change> byName = new TreeMap<>(table.comparator());
    for (Edit edit : edits) {
      Bytes name = target.row().cellName(call.bytesOf(edit.name, table.comparator()));
      byName.put(name, change(edit, name, timestamp, target, call));
    }
    List<Change> changes =
        edits.isEmpty()
            ? List.of(new Change.DeleteSlice(Slice.ALL, timestamp))
            : List.copyOf(byName.values());
    for (Operand operand : keys) {
      Bytes key = target.key(call.bytesOf(operand, table.keyType()));
      changes.forEach(change -> mutations.add(table, key, change));
    }
  }

  private Change change(
      Edit edit, Bytes name, long timestamp, FamilyValidator target, Cql2Call call) {
    return switch (edit.action) {
      case DELETE -> target.row().delete(name, timestamp);
      case SET -> {
        Bytes value =
            call.bytesOf(edit.value, target.requireCounters(false).table().validatorOf(name));
        yield target.put(target.row(), name, value, timestamp, using.ttl > 0 ? using.ttl : null);
      }
      case ADD, SUBTRACT -> {
        target.requireCounters(true);
        Bytes amount = call.bytesOf(edit.value, ScalarType.LONG);
        if (amount.length() != Long.BYTES) {
          throw invalid("'" + edit.value.text() + "' is an invalid value, should be a long.");
        }
        yield new Change.Increment(
            name, edit.action == Action.ADD ? amount.getLong(0) : -amount.getLong(0));
      }
    };
  }
}
