package dev.heirloom.csv;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.heirloom.client.Cell;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.Progress;
import dev.heirloom.client.Row;
import dev.heirloom.client.ScannedRow;
import dev.heirloom.client.bulk.Retries;
import dev.heirloom.type.Bytes;
import java.io.IOException;
import java.io.Writer;

/** Streams a family as CSV, one record a cell, which {@link CsvLoader} reads back exactly. */
public final class CsvExporter {
  private static final int REPORT_EVERY = 4_096;

  private final ColumnFamily family;
  private final CsvWriter csv;
  private final Progress progress;
  private final FieldParser parser = new FieldParser(new CsvFormat());
  private final ExportText text = new ExportText(parser);
  private long cells;

  /** Writes the header to {@code out}, which the caller closes. */
  public CsvExporter(ColumnFamily family, Writer out, Progress progress) throws IOException {
    this.family = family;
    this.progress = progress;
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new QuoteFragileText())
            .build(out);
    csv.writeRecord(ExportText.header(family.definition()));
  }

  /** Writes every row, and returns the number of cells so far. */
  public long exportAll() throws IOException {
    for (ScannedRow row : Retries.paging(family.scan())) {
      write(row.key(), row);
    }
    csv.flush();
    return cells;
  }

  /** Writes the row with this key, in its text form, and returns the number of cells so far. */
  public long exportRow(String key) throws IOException {
    Row row = family.row(parser.parse(family.definition().keyType(), key));
    write(row.key(), row.slice());
    csv.flush();
    return cells;
  }

  private void write(Bytes key, Iterable<Cell> row) {
    FamilyDefinition definition = family.definition();
    String keyText = text.format(definition.keyType(), key);
    for (Cell cell : Retries.paging(row)) {
      if (definition.isSuper()) {
        String parent = name(cell);
        for (Cell subcolumn : cell.subcolumns()) {
          writeRecord(keyText, parent, name(subcolumn), value(subcolumn));
        }
      } else {
        writeRecord(keyText, name(cell), value(cell));
      }
    }
  }

  private void writeRecord(String... fields) {
    csv.writeRecord(fields);
    if (++cells % REPORT_EVERY == 0) {
      progress.report("Exporting", cells, Progress.UNKNOWN);
    }
  }

  private String name(Cell cell) {
    return text.format(cell.nameType(), cell.name());
  }

  private String value(Cell cell) {
    return text.format(cell.valueType(), cell.value());
  }

  /** Unquoted, outer spaces would be dropped, and a spreadsheet might split at ; or a tab. */
  private static final class QuoteFragileText implements QuoteStrategy {
    @Override
    public boolean quoteValue(int line, int index, String value) {
      return value.strip().length() < value.length() || value.contains(";") || value.contains("\t");
    }
  }
}
