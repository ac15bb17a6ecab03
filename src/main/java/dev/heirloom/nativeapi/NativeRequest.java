package dev.heirloom.nativeapi;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.parse.Batch;
import dev.heirloom.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a frame asks for. */
sealed interface NativeRequest {
  record Options() implements NativeRequest {}

  record Startup(@Nullable String cqlVersion, @Nullable String compression)
      implements NativeRequest {}

  record AuthResponse(Bytes token) implements NativeRequest {}

  /** A server has no other events than those of the schema. */
  record Register(boolean forSchemaChanges) implements NativeRequest {}

  record Query(String text, Arguments arguments, QueryOptions options) implements NativeRequest {}

  record Prepare(String text) implements NativeRequest {}

  record Execute(Bytes id, Arguments arguments, QueryOptions options) implements NativeRequest {}

  record RunBatch(Batch.Kind kind, List<Part> parts, QueryOptions options)
      implements NativeRequest {}

  /**
   * One statement of a batch.
   *
   * @param text null if it is the prepared statement that has this id
   */
  record Part(@Nullable String text, Bytes id, Arguments arguments) {}
}
