package dev.heirloom.shell.classic;

import dev.heirloom.client.Row;
import dev.heirloom.shell.classic.DataParser.CellPath;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.List;
import java.util.Optional;

/** What a statement points at, in bytes: a row, a super column or a cell. */
record EncodedPath(
    AssumedTypes family, Bytes key, Optional<Bytes> superColumn, Optional<Bytes> cellName) {
  static EncodedPath of(CellPath path, SchemaLookup catalog) {
    AssumedTypes family = catalog.family(path.family());
    List<Operand> names = path.names();
    int supers = family.definition().isSuper() ? 1 : 0;
    if (names.size() > supers + 1) {
      throw new ShellException(family.name() + " has no super columns, so give only one name");
    }
    return new EncodedPath(
        family,
        path.key().toBytes(family.keyType()),
        names.stream().limit(supers).findFirst().map(name -> name.toBytes(family.comparator())),
        names.stream().skip(supers).findFirst().map(name -> name.toBytes(family.cellNameType())));
  }

  Bytes requiredCellName() {
    String names = family.definition().isSuper() ? "[SUPER][NAME]" : "[NAME]";
    return cellName.orElseThrow(
        () -> new ShellException("Name a cell, as in " + family.name() + "[KEY]" + names));
  }

  /** The type of the names directly under the row or super column. */
  DataType childNameType() {
    return superColumn.isPresent() ? family.cellNameType() : family.comparator();
  }

  Row row(ShellSession session) {
    Row row = session.client().family(family.definition()).row(key);
    return superColumn.map(name -> row.superColumn(name)).orElse(row);
  }

  ColumnParent parent() {
    ColumnParent parent = new ColumnParent(family.name());
    superColumn.ifPresent(name -> parent.setSuper_column(name.toBuffer()));
    return parent;
  }

  ColumnPath columnPath() {
    ColumnPath path = new ColumnPath(family.name());
    superColumn.ifPresent(name -> path.setSuper_column(name.toBuffer()));
    cellName.ifPresent(name -> path.setColumn(name.toBuffer()));
    return path;
  }
}
