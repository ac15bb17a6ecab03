package dev.heirloom.shell.classic;

import dev.heirloom.client.Cell;
import dev.heirloom.shell.console.Output;
import dev.heirloom.type.DataType;
import java.util.List;

/** Prints cells and super columns as cassandra-cli did. */
record CellPrinter(AssumedTypes family, Output output) {
  void print(Cell cell) {
    output.stopIfCancelled();
    List<Cell> subcolumns = cell.subcolumns();
    if (subcolumns.isEmpty()) {
      output.line("=> " + text(cell));
      return;
    }
    output.line("=> (super_column=" + CellText.name(family.comparator(), cell.name()) + ",");
    for (int i = 0; i < subcolumns.size(); i++) {
      output.stopIfCancelled();
      output.line("     " + text(subcolumns.get(i)) + (i == subcolumns.size() - 1 ? ")" : ""));
    }
  }

  private String text(Cell cell) {
    String name = CellText.name(family.cellNameType(), cell.name());
    if (family.definition().isCounter()) {
      return "(counter=" + name + ", value=" + cell.valueText() + ")";
    }
    DataType type = family.valueType(cell.name());
    String value =
        output.isTerminal()
            ? CellText.value(type, cell.value())
            : CellText.valueInScript(type, cell.value());
    String ttl = cell.ttl() == 0 ? "" : ", ttl=" + cell.ttl();
    return "(name=" + name + ", value=" + value + ", timestamp=" + cell.timestamp() + ttl + ")";
  }
}
