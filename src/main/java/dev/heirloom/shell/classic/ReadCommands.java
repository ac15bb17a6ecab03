package dev.heirloom.shell.classic;

import dev.heirloom.client.Cell;
import dev.heirloom.client.Slice;
import dev.heirloom.shell.classic.DataParser.CellPath;
import dev.heirloom.shell.console.ShellException;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.SlicePredicate;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.Optional;

/** {@code get} and {@code count}, within one row. */
record ReadCommands(ShellSession session, EncodedPath target) {
  ReadCommands(ShellSession session, CellPath path) {
    this(session, EncodedPath.of(path, session.catalog()));
  }

  void get(Optional<DataType> valueType, SliceClause clause) {
    if (target.cellName().isPresent() && !clause.hasBounds()) {
      getCell(target.cellName().get(), valueType);
      return;
    }
    if (valueType.isPresent()) {
      session.output().note("'as' applies only to a single cell. For a slice, see 'help assume;'.");
    }
    CellPrinter printer = new CellPrinter(target.family(), session.output());
    long count = 0;
    for (Cell cell : slice(clause)) {
      printer.print(cell);
      count++;
    }
    session.print("Returned " + count + " results.");
  }

  /** The server counts a whole row, which spares sending it. */
  void count(SliceClause clause) {
    Slice slice = slice(clause);
    long count =
        clause.hasBounds()
            ? slice.stream().peek(cell -> session.output().stopIfCancelled()).count()
            : countAll(clause.limit().orElse(Integer.MAX_VALUE));
    session.print(count + " cells");
  }

  private void getCell(Bytes name, Optional<DataType> valueType) {
    Optional<Cell> cell = target.row(session).get(name);
    if (cell.isEmpty()) {
      session.print("Value was not found");
      return;
    }
    valueType.ifPresent(type -> target.family().remember(name, type));
    new CellPrinter(target.family(), session.output()).print(cell.get());
  }

  private int countAll(int limit) {
    SlicePredicate predicate = Listings.firstCells(limit, false);
    ConsistencyLevel level = session.client().consistency();
    return session.call(
        thrift -> thrift.get_count(target.key().toBuffer(), target.parent(), predicate, level));
  }

  private Slice slice(SliceClause clause) {
    if (target.cellName().isPresent()) {
      throw new ShellException(
          "That names a single cell. For the cells under a name, write %s[KEY] prefix NAME"
              .formatted(target.family().name()));
    }
    DataType names = target.childNameType();
    Slice slice = clause.of(target.row(session), names);
    if (clause.hasBounds()
        && AssumedTypes.isComposite(names)
        && !AssumedTypes.isComposite(slice.nameType())) {
      throw new ShellException(
          "Composite bounds need names that are stored as composites, not only assumed to be");
    }
    return slice;
  }
}
