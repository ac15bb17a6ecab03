package dev.heirloom.bulk;

import static java.util.Objects.requireNonNull;

import dev.heirloom.bulk.cql.CqlSession;
import dev.heirloom.bulk.cql.KeyspaceDefinition;
import dev.heirloom.bulk.cql.TableDefinition;
import dev.heirloom.bulk.cql.TableDefinition.Role;
import dev.heirloom.bulk.cql.TableDefinition.Storage;
import dev.heirloom.bulk.cql.TableDefinition.TableColumn;
import dev.heirloom.client.FamilyDefinition;
import dev.heirloom.client.HeirloomException;
import dev.heirloom.model.CellLayout;
import dev.heirloom.model.Partitioner;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionType;
import dev.heirloom.type.ColumnToCollectionType;
import dev.heirloom.type.Composite;
import dev.heirloom.type.CompositeType;
import dev.heirloom.type.DataType;
import dev.heirloom.type.ScalarType;
import dev.heirloom.type.Uuids;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A family or CQL table of some server, and how CQL's rows and columns map onto its cells.
 *
 * <p>A CQL table's cells are named as Cassandra 2.2 names them. The exception is a list's elements,
 * which are named by position, since no statement can give them their stored names.
 */
public final class RemoteTable {
  /** The version bits of a time-based UUID, whose order is that of its first four bytes. */
  private static final long TIME_UUID = 0x1000;

  /**
   * What the name of a CQL table's cell says.
   *
   * @param row the clustering values, or none for a static cell
   * @param column null for the marker, which only shows that its row exists
   * @param element the key of a collection's element, or null for a whole value
   */
  public record Position(List<Bytes> row, @Nullable TableColumn column, @Nullable Bytes element) {}

  private final FamilyDefinition cells;
  private final @Nullable TableDefinition cql;
  private final boolean isCql;
  private final int defaultTtl;
  private final List<TableColumn> partitionKey;
  private final List<TableColumn> clustering;

  /** The columns that hold values, by the bytes that name them in cells. */
  private final Map<Bytes, TableColumn> columns = new HashMap<>();

  private final Map<TableColumn, Bytes> ids = new HashMap<>();

  private RemoteTable(
      FamilyDefinition cells, @Nullable TableDefinition cql, boolean isCql, int defaultTtl) {
    this.isCql = isCql;
    this.cells = cells;
    this.cql = cql;
    this.defaultTtl = defaultTtl;
    partitionKey = cql == null ? List.of() : cql.columns(Role.PARTITION_KEY);
    clustering = cql == null ? List.of() : cql.columns(Role.CLUSTERING);
    for (TableColumn column : cql == null ? List.<TableColumn>of() : cql.values()) {
      idOf(column).ifPresent(id -> columns.put(id, column));
    }
    columns.forEach((id, column) -> ids.put(column, id));
  }

  /** The family or table with exactly this name, if the keyspace has one. */
  public static Optional<RemoteTable> find(KeyspaceDefinition keyspace, String name) {
    TableDefinition cql = keyspace.tables().get(name);
    return keyspace
        .family(name)
        .map(
            family ->
                new RemoteTable(
                    FamilyDefinition.of(family), cql, false, family.getDefault_time_to_live()))
        .or(() -> Optional.ofNullable(cql).map(RemoteTable::of));
  }

  /** Like {@link #find}, but a missing one is a {@link HeirloomException} that lists the others. */
  public static RemoteTable named(KeyspaceDefinition keyspace, String name) {
    return find(keyspace, name)
        .orElseThrow(
            () -> HeirloomException.noFamily(keyspace.name(), name, keyspace.tableNames()));
  }

  /** The family or table of this name in the keyspace that the session's client is using. */
  public static RemoteTable inKeyspaceOf(CqlSession session, String name) {
    return named(KeyspaceDefinition.read(session, session.client().keyspace()), name);
  }

  private static RemoteTable of(TableDefinition table) {
    FamilyDefinition cells =
        new FamilyDefinition(
            table.keyspace(),
            table.name(),
            CellLayout.joined(types(table.columns(Role.PARTITION_KEY))),
            comparator(table),
            null,
            table.isCounter() ? ScalarType.COUNTER : ScalarType.BYTES,
            new TreeMap<>());
    return new RemoteTable(cells, table, true, table.defaultTtl());
  }

  private static DataType comparator(TableDefinition table) {
    List<DataType> parts = new ArrayList<>(types(table.columns(Role.CLUSTERING)));
    parts.add(ScalarType.UTF8);
    Map<Bytes, CollectionType> collections = new HashMap<>();
    for (TableColumn column : table.values()) {
      CollectionType elements = column.elements();
      if (elements != null) {
        collections.put(Bytes.ofUtf8(column.name()), elements);
      }
    }
    parts.add(new ColumnToCollectionType(collections));
    return new CompositeType(parts);
  }

  private static List<DataType> types(List<TableColumn> columns) {
    return columns.stream().map(TableColumn::type).toList();
  }

  public String name() {
    return cells.name();
  }

  /** The types of its keys and of its cells' names. */
  public FamilyDefinition cells() {
    return cells;
  }

  public int defaultTtl() {
    return defaultTtl;
  }

  public RemoteTable withDefaultTtl(int seconds) {
    return new RemoteTable(cells, cql, isCql, seconds);
  }

  /** The type of a cell's value. */
  public DataType valueType(Address address) {
    Position position = isCql && !cells.isCounter() ? position(address) : null;
    return position == null || position.column == null
        ? cells.valueType(address.name())
        : position.column.type().cellValueType();
  }

  /** A cell as the classic shell would address it, for a message. */
  public String describe(Address address) {
    Bytes parent = address.superColumn();
    return "%s[%s]%s[%s]"
        .formatted(
            name(),
            Messages.quote(cells.keyType(), address.key()),
            parent == null ? "" : "[" + Messages.quote(cells.comparator(), parent) + "]",
            Messages.quote(cells.columnNameType(), address.name()));
  }

  /** What to tell the user on stopping at a cell whose expiry is not known. */
  public String askAboutExpiry(LiveCell cell) {
    String problem =
        cell.hasOwnTimes()
            ? " has a TTL, but the server does not tell when it expires, and its timestamp is not the"
                + " time of its write. Give --unknown-expiry restart to start such TTLs again"
            : " may expire, but the server does not show its times. Give --unknown-expiry restart to"
                + " let such cells expire with the rest of their rows, or else after the default TTL";
    return describe(cell.address()) + problem + ", or --unknown-expiry skip to leave them out";
  }

  /** Whether this is a CQL table, and no family. */
  public boolean isCql() {
    return isCql;
  }

  /** How CQL sees it. Ask only a CQL table, or a family that {@link #showsTimes}. */
  public TableDefinition definition() {
    return requireNonNull(cql);
  }

  public CellBatch newBatch() {
    return isCql ? new CqlBatch(this) : new WriteBatch(cells);
  }

  /** The order of a scan. Without a ring, it holds only for the cells of one row. */
  public Comparator<Address> order(@Nullable Partitioner ring) {
    return (a, b) -> {
      int order = 0;
      if (!a.key().equals(b.key())) {
        order = ring == null ? 0 : ring.tokenOf(a.key()).compareTo(ring.tokenOf(b.key()));
        return order != 0 ? order : a.key().compareTo(b.key());
      }
      if (a.superColumn() != null && b.superColumn() != null) {
        order = cells.comparator().compare(a.superColumn(), b.superColumn());
      }
      return order != 0 ? order : cells.columnNameType().compare(a.name(), b.name());
    };
  }

  /** The row key that holds these values of the partition key's columns. */
  public Bytes key(List<Bytes> parts) {
    return isSplit(cells.keyType(), partitionKey) ? Composite.of(parts).encode() : parts.get(0);
  }

  public List<Bytes> keyParts(Bytes key) {
    return isSplit(cells.keyType(), partitionKey)
        ? Composite.decode(key).components()
        : List.of(key);
  }

  /** Whether CQL gives each part of a composite a column of its own. */
  private static boolean isSplit(DataType whole, List<TableColumn> columns) {
    return columns.size() > 1
        || (whole instanceof CompositeType && !(columns.get(0).type() instanceof CompositeType));
  }

  /** Where a CQL row keeps a column's value, an element of it, or its marker. */
  public Address address(Bytes key, Position position) {
    List<Bytes> row = position.row;
    TableColumn column = position.column;
    Bytes id = column == null ? Bytes.EMPTY : requireNonNull(ids.get(column));
    if (!isCql) {
      boolean isDense = definition().storage() == Storage.DENSE;
      if (cells.isSuper()) {
        return new Address(key, row.get(0), isDense ? row.get(1) : id);
      }
      Bytes name =
          !isDense
              ? id
              : isSplit(cells.comparator(), clustering) ? Composite.of(row).encode() : row.get(0);
      return new Address(key, null, name);
    }
    boolean isStatic = column != null && column.role() == Role.STATIC;
    List<Bytes> parts =
        new ArrayList<>(isStatic ? Collections.nCopies(clustering.size(), Bytes.EMPTY) : row);
    parts.add(id);
    if (position.element != null) {
      parts.add(position.element);
    }
    return new Address(key, null, new Composite(parts, Composite.EXACT, isStatic).encode());
  }

  /** The reverse of {@link #address} in a CQL table. Null for a cell that belongs to no column. */
  public @Nullable Position position(Address address) {
    Composite name = Composite.decode(address.name());
    List<Bytes> parts = name.components();
    int depth = clustering.size();
    if (parts.size() <= depth) {
      return null;
    }
    TableColumn column = columns.get(parts.get(depth));
    if (column == null && (name.isStatic() || !parts.get(depth).isEmpty())) {
      return null;
    }
    return new Position(
        name.isStatic() ? List.of() : parts.subList(0, depth),
        column,
        parts.size() > depth + 1 ? parts.get(depth + 1) : null);
  }

  /** Whether this is the cell of a CQL row that only shows that the row exists. */
  public boolean isMarker(Address address) {
    return isCql && requireNonNull(position(address)).column == null;
  }

  /** Whether two cells of a CQL table belong to one row, or are static in one partition. */
  public boolean areInOneRow(Address a, Address b) {
    return a.key().equals(b.key())
        && requireNonNull(position(a)).row.equals(requireNonNull(position(b)).row);
  }

  /** The address of the whole list, if this is the address of a list's element. */
  public @Nullable Address listOf(Address address) {
    Position position = isCql ? position(address) : null;
    return position == null || position.column == null || !position.column.isList()
        ? null
        : address(address.key(), new Position(position.row, position.column, null));
  }

  /** The name of the element at this place in its list. */
  static Bytes listElement(int index) {
    return Uuids.toBytes(new UUID(((long) index << Integer.SIZE) | TIME_UUID, 0));
  }

  /** The columns whose values CQL can select. */
  List<TableColumn> valueColumns() {
    return definition().values().stream().filter(ids::containsKey).toList();
  }

  /** Whether CQL's {@code ttl()} shows this cell. */
  boolean showsTimes(Address address) {
    if (isCql) {
      Position position = position(address);
      return position != null && position.column != null && position.column.showsTimes();
    }
    if (cql == null || columns.isEmpty() || keyParts(address.key()).size() != partitionKey.size()) {
      return false;
    }
    int depth = cells.isSuper() ? 1 : 0;
    return cql.storage() == Storage.DENSE
        ? clustering.size() > depth
        : clustering.size() == depth && columns.containsKey(address.name());
  }

  /** CQL calls a family's declared column by the text of its name. */
  private Optional<Bytes> idOf(TableColumn column) {
    if (isCql || definition().storage() == Storage.DENSE) {
      return Optional.of(Bytes.ofUtf8(column.name()));
    }
    return cells.declaredColumns().keySet().stream()
        .filter(name -> cells.columnNameType().format(name).equals(column.name()))
        .findAny();
  }
}
