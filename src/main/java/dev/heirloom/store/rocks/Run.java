package dev.heirloom.store.rocks;

import dev.heirloom.model.Cell;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Neighbouring cells of a row, in memory: sorted, with one version of each, expired or not. */
final class Run {
  /** Each RocksDB call costs about as much as copying this many bytes. */
  private static final int LARGEST_UNSPLIT = 4_096;

  private static final int USUAL_CELLS = 64;

  private final Table table;
  private final List<Cell> cells;
  private int appended;

  private Run(Table table, List<Cell> cells) {
    this.table = table;
    this.cells = cells;
  }

  static Run decode(Bytes encoded, Table table) {
    Run run = new Run(table, new ArrayList<>(Math.min(USUAL_CELLS, encoded.length() / 32)));
    for (RunFormat entries = new RunFormat(encoded); entries.hasNext(); ) {
      if (entries.nextIsAppended()) {
        run.appended++;
        run.add(entries.next());
      } else {
        run.cells.add(entries.next());
      }
    }
    return run;
  }

  /** The cells themselves, from which a writer may remove some. */
  List<Cell> cells() {
    return cells;
  }

  /** How many cells had to be sorted in while decoding. */
  int appended() {
    return appended;
  }

  /** Sorts a cell in, or reconciles it with the one of its name. */
  void add(Cell cell) {
    int index = countBefore(cell.name());
    if (index < cells.size()
        && table.comparator().compare(cells.get(index).name(), cell.name()) == 0) {
      cells.set(index, reconcile(cells.get(index), cell));
    } else {
      cells.add(index, cell);
    }
  }

  int countBefore(Bytes name) {
    return countBelow(name, 0);
  }

  int countUpTo(Bytes name) {
    return countBelow(name, 1);
  }

  /** One piece, or several of like size if the run has grown. A huge cell gets one to itself. */
  List<List<Cell>> pieces() {
    int total = RunFormat.approximateSize(cells);
    int share = total / (total / LARGEST_UNSPLIT + 1);
    List<List<Cell>> pieces = new ArrayList<>();
    int start = 0;
    int size = 0;
    for (int i = 0; i < cells.size(); i++) {
      int cellSize = RunFormat.approximateSize(cells.get(i));
      if (size > 0 && (size >= share || cellSize > LARGEST_UNSPLIT)) {
        pieces.add(cells.subList(start, i));
        start = i;
        size = 0;
      }
      size += cellSize;
    }
    pieces.add(cells.subList(start, cells.size()));
    return pieces;
  }

  /** How many cells compare with {@code name} below {@code order}. Most often it is all of them. */
  private int countBelow(Bytes name, int order) {
    DataType comparator = table.comparator();
    int low = 0;
    int high = cells.size();
    for (int probe = high - 1; low < high; probe = (low + high) >>> 1) {
      if (Integer.signum(comparator.compare(cells.get(probe).name(), name)) < order) {
        low = probe + 1;
      } else {
        high = probe;
      }
    }
    return low;
  }

  private Cell reconcile(Cell old, Cell arriving) {
    if (table.isCounter()) {
      Bytes total = Bytes.ofLong(old.value().getLong(0) + arriving.value().getLong(0));
      return new Cell(arriving.name(), total, Math.max(old.timestamp(), arriving.timestamp()));
    }
    int order = Long.compare(arriving.timestamp(), old.timestamp());
    if (order == 0) {
      order = arriving.value().compareSigned(old.value());
    }
    if (order == 0) {
      order = Long.compare(arriving.expiresAt(), old.expiresAt());
    }
    return order > 0 ? arriving : old;
  }
}
