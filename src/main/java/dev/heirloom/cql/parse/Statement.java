package dev.heirloom.cql.parse;

import dev.heirloom.model.Permissions;
import dev.heirloom.model.Schema;

/** One parsed statement. Every table and index that it names has its keyspace filled in. */
public sealed interface Statement
    permits Select,
        Modification,
        Batch,
        SchemaChange,
        Statement.Explain,
        Statement.Use,
        Statement.Truncate {

  /** Throws {@link dev.heirloom.model.RequestException} unless the caller has the rights. */
  void authorize(Permissions permissions);

  /** Runs a query, and reports how instead of its rows. */
  record Explain(Select select) implements Statement {
    @Override
    public void authorize(Permissions permissions) {
      select.authorize(permissions);
    }
  }

  /** Chooses the connection's keyspace, which the caller must be allowed to see. */
  record Use(String keyspace) implements Statement {
    @Override
    public void authorize(Permissions permissions) {
      if (!permissions.maySee(keyspace) && !Schema.isCassandrasOwn(keyspace)) {
        permissions.require(Permissions.Right.READ, keyspace);
      }
    }
  }

  /** Empties a table. */
  record Truncate(QualifiedName table) implements Statement {
    @Override
    public void authorize(Permissions permissions) {
      permissions.require(Permissions.Right.WRITE, table.keyspace());
    }
  }
}
