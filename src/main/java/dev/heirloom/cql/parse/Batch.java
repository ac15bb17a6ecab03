package dev.heirloom.cql.parse;

import dev.heirloom.model.Permissions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Modifications that are applied together. */
public record Batch(Kind kind, @Nullable Term timestamp, List<Modification> modifications)
    implements Statement {

  /** The word after BEGIN, which is left out for LOGGED. */
  public enum Kind {
    LOGGED,
    UNLOGGED,
    COUNTER
  }

  @Override
  public void authorize(Permissions permissions) {
    modifications.forEach(modification -> modification.authorize(permissions));
  }
}
