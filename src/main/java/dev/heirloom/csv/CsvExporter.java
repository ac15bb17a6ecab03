package dev.heirloom.csv;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import dev.heirloom.bulk.Address;
import dev.heirloom.bulk.Expiry;
import dev.heirloom.bulk.LiveCell;
import dev.heirloom.bulk.Readers;
import dev.heirloom.bulk.RemoteTable;
import dev.heirloom.bulk.RingShare;
import dev.heirloom.bulk.TableReader;
import dev.heirloom.bulk.Throttle;
import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.client.ColumnFamily;
import dev.heirloom.client.ConnectionSettings;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.client.Progress;
import dev.heirloom.client.UnknownExpiry;
import dev.heirloom.store.Cursor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Streams a family or a CQL table as CSV, which {@link CsvLoader} reads back exactly. A family has
 * a record for each cell, and a table for each row. Each export opens a connection of its own.
 */
public final class CsvExporter {
  private static final int REPORT_EVERY = 4_096;

  private final ConnectionSettings settings;
  private final String name;
  private final Writer out;
  private final Progress progress;
  private final FieldParser parser = new FieldParser(new CsvFormat());
  private final ExportText text = new ExportText(parser);
  private @Nullable CsvWriter csv;

  /** Null while times are left out. */
  private @Nullable UnknownExpiry unknownExpiry;

  private long cells;
  private long expiring;

  /** Exports a family to {@code out}, which the caller closes. */
  public CsvExporter(ColumnFamily family, Writer out, Progress progress) throws IOException {
    this(family.settings(), family.definition().name(), out, progress);
  }

  /** Exports a family or table of the keyspace that {@code settings} name. */
  public CsvExporter(ConnectionSettings settings, String name, Writer out, Progress progress)
      throws IOException {
    this.settings = settings;
    this.name = name;
    this.out = out;
    this.progress = progress;
  }

  /** Adds the cells' timestamps and expiry, which a load restores. Counters have neither. */
  public CsvExporter withTimes(UnknownExpiry whenUnknown) {
    unknownExpiry = whenUnknown;
    return this;
  }

  /** Writes every row, and returns the number of cells so far. */
  public long exportAll() throws IOException {
    return export((table, reader) -> reader.scan(RingShare.WHOLE));
  }

  /** Writes the row with this key, in its text form, and returns the number of cells so far. */
  public long exportRow(String key) throws IOException {
    return export((table, reader) -> reader.row(parser.parse(table.cells().keyType(), key)));
  }

  /** How many of the cells so far have a TTL. */
  public long expiring() {
    return expiring;
  }

  private long export(BiFunction<RemoteTable, TableReader, Cursor<LiveCell>> choice)
      throws IOException {
    try (HeirloomClient client = HeirloomClient.connect(settings)) {
      CqlSession session = new CqlSession(client);
      RemoteTable table = RemoteTable.inKeyspaceOf(session, name);
      boolean withTimes = unknownExpiry != null && !table.cells().isCounter();
      Readers.Times times = withTimes ? Readers.Times.ESTIMATED : Readers.Times.AS_REPORTED;
      TableReader reader =
          Readers.open(session, table, Readers.showsCells(session, table), times, Throttle.NONE);
      Cursor<LiveCell> read = choice.apply(table, reader).map(cell -> admit(table, cell));
      CsvWriter writer = csv == null ? start(table, withTimes) : csv;
      Cursor<List<@Nullable String>> records =
          table.isCql()
              ? new TableRecords(table, text, withTimes, read)
              : read.map(cell -> record(table.cells(), cell, withTimes));
      records.forEach(writer::writeRecord);
      writer.flush();
      return cells;
    } catch (UncheckedIOException e) {
      throw requireNonNull(e.getCause());
    }
  }

  private CsvWriter start(RemoteTable table, boolean withTimes) {
    csv =
        CsvWriter.builder()
            .lineDelimiter(LineDelimiter.LF)
            .quoteStrategy(new QuoteFragileText(table.isCql()))
            .build(out);
    return csv.writeRecord(ExportText.header(table, withTimes));
  }

  /** Counts a cell, or returns null if it is to be left out. */
  private @Nullable LiveCell admit(RemoteTable table, LiveCell cell) {
    if (cell.expiry().basis() == Expiry.Basis.AT_MOST) {
      if (unknownExpiry == UnknownExpiry.STOP) {
        throw new UncheckedIOException(new CsvException(table.askAboutExpiry(cell)));
      } else if (unknownExpiry == UnknownExpiry.SKIP) {
        return null;
      }
    }
    expiring += cell.expiry().expires() ? 1 : 0;
    if (++cells % REPORT_EVERY == 0) {
      progress.report("Exporting", cells, Progress.UNKNOWN);
    }
    return cell;
  }

  private List<@Nullable String> record(FamilyDefinition family, LiveCell cell, boolean withTimes) {
    Address address = cell.address();
    List<@Nullable String> fields = new ArrayList<>();
    fields.add(text.format(family.keyType(), address.key()));
    if (address.superColumn() != null) {
      fields.add(text.format(family.comparator(), address.superColumn()));
    }
    fields.add(text.format(family.columnNameType(), address.name()));
    fields.add(text.format(family.valueType(address.name()), cell.value()));
    if (withTimes) {
      fields.addAll(ExportText.times(List.of(cell)));
    }
    return fields;
  }

  /**
   * Unquoted, outer spaces would be dropped, and a spreadsheet might split at ; or a tab.
   *
   * @param hasNulls whether empty text needs quotes to set it apart from no value
   */
  private record QuoteFragileText(boolean hasNulls) implements QuoteStrategy {
    @Override
    public boolean quoteEmpty(int line, int index) {
      return hasNulls;
    }

    @Override
    public boolean quoteValue(int line, int index, String value) {
      return value.strip().length() < value.length() || value.contains(";") || value.contains("\t");
    }
  }
}
