package dev.heirloom.cql.write;

import dev.heirloom.cql.table.Column;
import dev.heirloom.cql.term.Scope;
import java.util.function.BiConsumer;

/**
 * One checked assignment.
 *
 * @param readsList whether its effect depends on the list that is stored
 */
record Operation(Column column, boolean readsList, BiConsumer<RowEdit, Scope> effect) {
  static Operation blind(Column column, BiConsumer<RowEdit, Scope> effect) {
    return new Operation(column, false, effect);
  }
}
