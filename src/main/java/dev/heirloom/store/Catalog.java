package dev.heirloom.store;

import dev.heirloom.model.Schema;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;

/** A store's schema. */
public interface Catalog {
  /** The current schema. This is cheap enough to call for every request. */
  Schema schema();

  /**
   * Replaces the schema with what {@code change} makes of it, one change at a time, and returns the
   * result under its new version. By then it is durable, and its new indexes are built.
   */
  Schema change(UnaryOperator<Schema> change);

  /**
   * The addresses of any nodes behind this store that have another version of the schema, by that
   * version.
   */
  default Map<UUID, List<String>> otherVersions() {
    return Map.of();
  }
}
