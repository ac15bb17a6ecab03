package dev.heirloom.gateway;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.gateway.DefinitionComment.Move;
import dev.heirloom.gateway.StoredTable.StoredIndex;
import dev.heirloom.model.Index;
import dev.heirloom.model.Layout;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/**
 * Brings a keyspace's families into shapes that Cassandra 5.0 can serve, while gateways go on
 * serving them. How far it has come is in the tables' comments, so it can be killed and run again.
 */
public final class KeyspacePreparation {
  private static final int MOST_VERIFICATIONS = 5;
  private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

  private final SchemaEditor editor;
  private final ClusterNodes nodes;
  private final String keyspace;
  private final Duration grace;
  private final Consumer<String> report;

  /** Each step is told to {@code report} as it starts. */
  public KeyspacePreparation(GatewayStore store, String keyspace, Consumer<String> report) {
    this(store, keyspace, DriverSetup.REQUEST_LIMIT, report);
  }

  /** Before a table or an index is dropped, calls that still use it get {@code grace} to end. */
  KeyspacePreparation(
      GatewayStore store, String keyspace, Duration grace, Consumer<String> report) {
    editor = store.editor();
    nodes = store.nodes();
    this.keyspace = keyspace;
    this.grace = grace;
    this.report = report;
  }

  /** Whether a family still needs this before the cluster is upgraded. */
  static boolean isNeededBy(Table table, ClusterSchema schema) {
    return schema.isFamily(table)
        && (needsOpening(schema.family(table)) || schema.predecessor(table).isPresent());
  }

  /** What {@link #run} will do and what clients will notice, a line for each family. */
  public List<String> plan() {
    ClusterSchema schema = editor.catalog().reload();
    return pending(schema).stream()
        .map(
            table ->
                table
                    + ": "
                    + (table.layout() == Layout.SUPER
                        ? planMove(table)
                        : planOpening(schema.family(table))))
        .toList();
  }

  /** The families that it cannot prepare, each with the reason. */
  public List<String> leftOut() {
    ClusterSchema schema = editor.catalog().current();
    return tables(schema).stream()
        .filter(table -> !schema.isFamily(table) && FamilyInference.isThrifts(schema.stored(table)))
        .map(table -> table + ": " + FamilyInference.obstacle(schema.stored(table)).orElseThrow())
        .toList();
  }

  /**
   * Carries the plan out, or throws {@link RequestException} and leaves every family in service.
   */
  public void run() {
    List<Table> pending = pending(editor.catalog().reload());
    if (pending.isEmpty()) {
      return;
    }
    editor.checkOneRelease();
    if (!nodes.down().isEmpty()) {
      throw invalid("Every node must be up, and these are not: " + String.join(", ", nodes.down()));
    }
    List<Table> supers = pending.stream().filter(table -> table.layout() == Layout.SUPER).toList();
    pending.stream().filter(table -> !supers.contains(table)).forEach(this::open);
    supers.forEach(this::move);
    if (!supers.isEmpty()) {
      awaitCallsUnderWay();
      supers.forEach(this::dropOld);
    }
    editor.publish();
  }

  private List<Table> pending(ClusterSchema schema) {
    return tables(schema).stream().filter(table -> isNeededBy(table, schema)).toList();
  }

  private Collection<Table> tables(ClusterSchema schema) {
    return schema.schema().keyspace(keyspace).tables().values();
  }

  private static boolean needsOpening(FamilyMapping family) {
    return family.stored().isStaticCompact()
        || family.definition().isOpening()
        || !indexesToRebuild(family).isEmpty();
  }

  /** Those that are of the old kind, or were dropped by a run that was then killed. */
  private static List<Index> indexesToRebuild(FamilyMapping family) {
    return family.table().indexes().stream()
        .filter(
            index ->
                family
                    .declared(index.column())
                    .map(column -> family.stored().indexes().get(column))
                    .map(StoredIndex::isKeys)
                    .orElse(
                        family.definition().isOpening()
                            && family.declared(index.column()).isPresent()))
        .toList();
  }

  private static String planOpening(FamilyMapping family) {
    List<String> steps = new ArrayList<>();
    if (family.stored().isStaticCompact()) {
      steps.add("drop its compact storage");
    }
    indexesToRebuild(family)
        .forEach(
            index ->
                steps.add(
                    "rebuild index " + index.name() + " (its queries scan the family meanwhile)"));
    return steps.isEmpty() ? "put its indexes back in use" : String.join(", and ", steps);
  }

  private static String planMove(Table table) {
    return "copy it into the table "
        + successorName(table)
        + ", verify the copy, and drop the old table"
        + (table.isCounter()
            ? ". WRITES TO IT ARE PAUSED until the copy is verified, even if this command is stopped"
            : "");
  }

  /**
   * Drops a static family's compact storage, and gives it indexes of the kind that 5.0 supports.
   */
  private void open(Table table) {
    FamilyMapping family = editor.catalog().reload().family(table);
    StoredTable stored = family.stored();
    List<Index> indexes = indexesToRebuild(family);
    editor.write(stored, family.definition().withOpening(true));
    editor.publish();
    if (stored.isStaticCompact()) {
      report.accept(table + ": dropping compact storage");
      dropCompactStorage(family);
    }
    if (!indexes.isEmpty()) {
      awaitCallsUnderWay();
    }
    for (Index index : indexes) {
      report.accept(table + ": rebuilding index " + index.name());
      StoredColumn column = family.columnOf(index.column());
      StoredIndex old = stored.indexes().get(column);
      if (old != null) {
        editor.dropIndex(keyspace, old.name());
      }
      editor.createIndex(index.name(), stored.cql(), column.cql());
    }
    for (StoredIndex index : editor.catalog().reload().stored(table).indexes().values()) {
      while (!editor.awaitIndex(keyspace, index.name(), REPORT_INTERVAL)) {
        report.accept(table + ": Cassandra is still building index " + index.name());
      }
    }
    editor.write(stored, family.definition().withOpening(false));
  }

  private void dropCompactStorage(FamilyMapping family) {
    try {
      editor.run("ALTER TABLE " + family.stored().cql() + " DROP COMPACT STORAGE");
    } catch (RequestException e) {
      if (e.kind() != RequestException.Kind.INVALID) {
        throw e;
      }
      editor.write(family.stored(), family.definition().withOpening(false));
      throw new RequestException(
          e.kind(),
          e.getMessage()
              + " (Every node needs enable_drop_compact_storage: true, or from 4.1 drop_compact_storage_enabled: true.)",
          e);
    }
  }

  private void move(Table table) {
    ClusterSchema schema = editor.catalog().reload();
    FamilyMapping old = schema.predecessor(table).orElseThrow(() -> changedMeanwhile(table));
    if (schema.successor(table).isEmpty()) {
      // This refuses a family that the cluster can no longer read.
      editor.catalog().route(table);
      DefinitionComment definition = new DefinitionComment(table).withMove(Move.CREATED);
      editor.run(
          FamilyStatements.createTable(
              successorName(table), UUID.randomUUID(), definition, List.of()));
    }
    FamilyMapping successor = advance(table, Move.CREATED, Move.COPYING);
    if (successor.definition().move() == Move.COPYING) {
      copyAndVerify(table, new SuperFamilyCopy(editor, old, successor));
    }
    advance(table, Move.COPYING, Move.SWITCHED);
    advance(table, Move.SWITCHED, Move.DONE);
    report.accept(table + ": now served from " + successor.stored().name());
  }

  /**
   * Takes a step unless it was taken before, and returns the new table once all gateways follow.
   */
  private FamilyMapping advance(Table table, Move from, Move to) {
    FamilyMapping successor =
        editor.catalog().reload().successor(table).orElseThrow(() -> changedMeanwhile(table));
    if (successor.definition().move() == from) {
      editor.write(successor.stored(), successor.definition().withMove(to));
    } else {
      // The run that took this step may have been killed before all nodes had it.
      editor.awaitAgreement();
    }
    return editor.publish().successor(table).orElseThrow(() -> changedMeanwhile(table));
  }

  private void copyAndVerify(Table table, SuperFamilyCopy copy) {
    report.accept(
        table
            + (table.isCounter()
                ? ": writes are paused; copying"
                : ": writes go to both tables; copying"));
    SuperFamilyCopy.Pass copied = copy.copy(progress(table + ": copied"));
    report.accept(
        "%s: copied %d cells in %d rows".formatted(table, copied.written(), copied.rows()));
    for (int round = 0; round < MOST_VERIFICATIONS; round++) {
      SuperFamilyCopy.Pass verified = copy.verify(progress(table + ": compared"));
      if (verified.written() == 0) {
        report.accept("%s: verified %d rows".formatted(table, verified.rows()));
        return;
      }
      report.accept(
          "%s: mended %d cells that differed; comparing again"
              .formatted(table, verified.written()));
    }
    throw invalid(
        "The two tables of "
            + table
            + " keep differing. Does a client still write to a node's own Thrift port?");
  }

  private void dropOld(Table table) {
    editor
        .catalog()
        .reload()
        .predecessor(table)
        .ifPresent(
            old -> {
              report.accept(table + ": dropping the old table");
              editor.run("DROP TABLE " + old.stored().cql());
            });
  }

  private void awaitCallsUnderWay() {
    report.accept("Waiting " + grace.toSeconds() + " s for calls that are under way");
    ClusterSession.pause(grace);
  }

  private LongConsumer progress(String start) {
    AtomicLong lastReport = new AtomicLong(System.nanoTime());
    return rows -> {
      if (System.nanoTime() - lastReport.get() > REPORT_INTERVAL.toNanos()) {
        lastReport.set(System.nanoTime());
        report.accept(start + " " + rows + " rows so far");
      }
    };
  }

  /** The hash of the family's name keeps two long names apart that start alike. */
  private static String successorName(Table table) {
    String name = table.name() + "_heirloom";
    String hash = "_" + HexFormat.of().toHexDigits(table.name().hashCode());
    return name.length() <= Schema.LONGEST_NAME
        ? name
        : name.substring(0, Schema.LONGEST_NAME - hash.length()) + hash;
  }

  private static RequestException changedMeanwhile(Table table) {
    return invalid(table + " was moved or dropped by someone else meanwhile");
  }
}
