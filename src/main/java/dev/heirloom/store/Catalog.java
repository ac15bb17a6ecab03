package dev.heirloom.store;

import dev.heirloom.model.Schema;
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
}
