package dev.heirloom.cql2;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql2.Cql2Call.FamilyName;
import dev.heirloom.model.Index;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Permissions.Right;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** The statements on whole keyspaces and families. */
final class Cql2SchemaChanges {
  private Cql2SchemaChanges() {}

  static Cql2Statement use(String keyspace) {
    return call -> {
      call.permissions().requireSightOf(keyspace);
      return new Cql2Statement.Used(call.store().catalog().schema().keyspace(keyspace).name());
    };
  }

  static Cql2Statement truncate(FamilyName family) {
    return call -> {
      call.store().truncate(call.table(family, Right.WRITE));
      return Cql2Statement.Answer.DONE;
    };
  }

  static Cql2Statement createKeyspace(String name, Cql2Options options) {
    return change(
        name,
        (call, schema, keyspace) ->
            schema.createKeyspace(new Keyspace(name, options.replication())));
  }

  static Cql2Statement dropKeyspace(String name) {
    return change(name, (call, schema, keyspace) -> schema.dropKeyspace(name));
  }

  static Cql2Statement createFamily(
      String name, List<Cql2Family.Declaration> declarations, Cql2Options options) {
    return change(
        null,
        (call, schema, keyspace) ->
            schema.createTable(Cql2Family.create(call, keyspace, name, declarations, options)));
  }

  static Cql2Statement dropFamily(String name) {
    return change(null, (call, schema, keyspace) -> schema.dropTable(keyspace, name));
  }

  static Cql2Statement alter(String name, BiFunction<Cql2Family, Keyspace, Table> alteration) {
    return change(
        null,
        (call, schema, keyspace) ->
            schema.alterTable(
                alteration.apply(
                    new Cql2Family(call, schema.table(keyspace, name)),
                    schema.keyspace(keyspace))));
  }

  static Cql2Statement dropIndex(String name) {
    return change(
        null,
        (call, schema, keyspace) -> {
          Table table = schema.keyspace(keyspace).tableWithIndex(name).orElse(null);
          if (table == null) {
            throw invalid(
                "Index '%s' could not be found in any of the column families of keyspace '%s'"
                    .formatted(name, keyspace));
          }
          List<Index> others =
              table.indexes().stream().filter(index -> !index.name().equals(name)).toList();
          return schema.alterTable(table.withIndexes(others));
        });
  }

  private interface Edit {
    Schema apply(Cql2Call call, Schema schema, String keyspace);
  }

  /** A change to the keyspace that is named, or else to the connection's. */
  private static Cql2Statement change(@Nullable String named, Edit edit) {
    return call -> {
      String keyspace = call.permitted(named, Right.SCHEMA);
      call.store().catalog().change(schema -> edit.apply(call, schema, keyspace));
      return Cql2Statement.Answer.DONE;
    };
  }
}
