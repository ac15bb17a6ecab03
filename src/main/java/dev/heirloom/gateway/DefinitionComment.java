package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import dev.heirloom.model.Table;
import dev.heirloom.model.TableOptions;
import dev.heirloom.store.SchemaCodec;
import dev.heirloom.syntax.CqlText;
import dev.heirloom.type.Bytes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a gateway keeps in a table's comment, which changes atomically with the table and needs no
 * keyspace of Heirloom's own. Gateways use a new table or column only once a comment names it, and
 * by then every node has it.
 *
 * @param table the family's whole Thrift definition
 * @param indexCopies for each indexed cell's name, the static column that holds a copy of its
 *     value. Cassandra indexes that column, so that the index costs the family's other cells
 *     nothing.
 * @param isOpening whether its compact storage is being dropped, or its indexes made anew
 * @param move null unless this table takes over from an old super family, whose name and id {@code
 *     table} keeps
 */
record DefinitionComment(
    Table table, Map<Bytes, String> indexCopies, boolean isOpening, @Nullable Move move) {
  /** Stored in users' clusters, so frozen, like the names of the JSON's fields. */
  static final String MARK = "heirloom:";

  /**
   * How far a super family has moved. Gateways that are one step apart can work side by side.
   * Stored by name.
   */
  enum Move {
    /** Only the old table is used. */
    CREATED,
    /** Writes go to both tables, and reads to the old one. */
    COPYING,
    /** Writes go to both tables, and reads to the new one. */
    SWITCHED,
    /** Only the new table is used. */
    DONE
  }

  DefinitionComment(Table table) {
    this(table, Map.of(), false, null);
  }

  static boolean isOn(StoredTable stored) {
    return stored.options().comment().startsWith(MARK);
  }

  /** What a gateway last wrote on this table, unless there is nothing or it is damaged. */
  static Optional<DefinitionComment> read(StoredTable stored) {
    if (!isOn(stored)) {
      return Optional.empty();
    }
    try {
      DefinitionComment written = parse(stored.options().comment());
      return Optional.of(written.withTable(written.asNowStored(stored)));
    } catch (SchemaCodec.NewerVersionException e) {
      // Guessing at such a table's definition could misplace its cells.
      throw invalid("Cannot serve " + stored.cql() + ": " + e.getMessage());
    } catch (RuntimeException e) {
      // One table's comment must not keep all the others from being served.
      return Optional.empty();
    }
  }

  static DefinitionComment parse(String comment) {
    JsonObject json = JsonParser.parseString(comment.substring(MARK.length())).getAsJsonObject();
    Map<Bytes, String> copies = new HashMap<>();
    if (json.has("indexCopies")) {
      json.getAsJsonObject("indexCopies")
          .asMap()
          .forEach((name, column) -> copies.put(Bytes.ofHex(name), column.getAsString()));
    }
    return new DefinitionComment(
        SchemaCodec.decodeTable(json),
        copies,
        json.has("opening"),
        json.has("move") ? Move.valueOf(json.get("move").getAsString()) : null);
  }

  /** An assignment to follow WITH. */
  String assignment() {
    JsonObject json = SchemaCodec.encodeTable(table);
    if (!indexCopies.isEmpty()) {
      JsonObject copies = new JsonObject();
      indexCopies.forEach((name, column) -> copies.addProperty(name.toHex(), column));
      json.add("indexCopies", copies);
    }
    if (isOpening) {
      json.addProperty("opening", true);
    }
    if (move != null) {
      json.addProperty("move", move.name());
    }
    return "comment = " + CqlText.quote(MARK + json);
  }

  DefinitionComment withTable(Table other) {
    return new DefinitionComment(other, indexCopies, isOpening, move);
  }

  DefinitionComment withIndexCopies(Map<Bytes, String> others) {
    return new DefinitionComment(table, others, isOpening, move);
  }

  DefinitionComment withOpening(boolean opening) {
    return new DefinitionComment(table, indexCopies, opening, move);
  }

  DefinitionComment withMove(Move next) {
    return new DefinitionComment(table, indexCopies, isOpening, next);
  }

  /** The table may have been restored under another name, or altered through CQL. */
  private Table asNowStored(StoredTable stored) {
    TableOptions written = table.options();
    int storedGrace = stored.options().gcGraceSeconds();
    // Cassandra holds a negative grace as 0.
    int grace = storedGrace == 0 ? Math.min(0, written.gcGraceSeconds()) : storedGrace;
    return table
        .withIdentity(
            move == null ? stored.id() : table.id(),
            stored.keyspace(),
            move == null ? stored.name() : table.name())
        .withOptions(written.with(written.comment(), grace, stored.options().defaultTtl()));
  }
}
