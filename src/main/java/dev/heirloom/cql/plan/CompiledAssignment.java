package dev.heirloom.cql.plan;

import dev.heirloom.cql.schema.Column;
import java.util.function.BiConsumer;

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
