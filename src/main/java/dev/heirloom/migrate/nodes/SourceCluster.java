package dev.heirloom.migrate.nodes;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.heirloom.migrate.MoveException;
import dev.heirloom.migrate.nodes.SourceTable.SourceFile;
import dev.heirloom.migrate.sstable.Sstable;
import dev.heirloom.model.Keyspace;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Replication;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.Schema;
import dev.heirloom.model.Table;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.InvalidValueException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the folders of a cluster's nodes hold. */
public final class SourceCluster {
  /**
   * What to read.
   *
   * @param nodes each node's data directories
   * @param keyspaces empty for all but Cassandra's own
   * @param snapshot its tag, or null for the live files
   * @param script definitions that add to those in the files, and replace any of the same name
   */
  public record Request(
      List<List<Path>> nodes, Set<String> keyspaces, @Nullable String snapshot, Schema script) {}

  private final Request request;
  private final Findings findings;
  private final ClusterFiles files;
  private final List<NodeFolder> folders;
  private final List<Node> nodes;
  private final SourceRing ring;
  private final SchemaTables schema;
  private final FileTimes times;
  private final Map<String, SystemRow> keyspaceRows = new HashMap<>();
  private final Map<TableName, SystemRow> tableRows = new HashMap<>();

  /** Reads the system tables, or throws {@link MoveException} if the folders make no cluster. */
  public SourceCluster(Request request, Findings findings) throws IOException {
    this.request = request;
    this.findings = findings;
    files = new ClusterFiles(request.nodes, request.snapshot, findings);
    folders = files.folders();
    nodes = folders.stream().map(folder -> Node.read(folder, partitioner(), findings)).toList();
    ring = new SourceRing(nodes, partitioner(), findings);
    times = new FileTimes(folders, request.snapshot != null);
    boolean is30 =
        nodes.stream()
            .anyMatch(node -> node.setting("release_version").orElse("").startsWith("3.0."));
    schema = SchemaTables.read(folders, !is30, findings);
    schema.keyspaces().forEach(row -> keyspaceRows.put(row.key().toUtf8(), row));
    schema.tables().forEach(row -> tableRows.put(row.tableName(), row));
  }

  public Partitioner partitioner() {
    return files.partitioner();
  }

  /** The keyspaces that were asked for. What cannot be imported is reported and left out. */
  public List<SourceKeyspace> keyspaces() {
    Set<String> names = new TreeSet<>(request.keyspaces);
    if (names.isEmpty()) {
      names.addAll(keyspaceRows.keySet());
      names.addAll(request.script.userKeyspaces().keySet());
      files.tablesWithFiles().forEach(table -> names.add(table.keyspace()));
      names.removeIf(Schema::isCassandrasOwn);
    }
    return names.stream().flatMap(name -> keyspace(name).stream()).toList();
  }

  private Optional<SourceKeyspace> keyspace(String name) {
    SystemRow row = keyspaceRows.get(name);
    Keyspace scripted = request.script.userKeyspaces().get(name);
    if (Schema.isCassandrasOwn(name)) {
      findings.problem("Left out keyspace " + name + ", which is Cassandra's own");
      return Optional.empty();
    }
    if (row == null && scripted == null) {
      findings.problem(
          files.tablesWithFiles().anyMatch(table -> table.keyspace().equals(name))
              ? "The files hold no schema for keyspace %s. Give one with --schema.".formatted(name)
              : "The folders have no keyspace " + name);
      return Optional.empty();
    }
    if (folders.stream().noneMatch(folder -> folder.covers(name))) {
      String message = "Left out keyspace %s, which has no files in the snapshot".formatted(name);
      // A snapshot of some keyspaces says which are wanted, unless the request does.
      if (request.keyspaces.isEmpty()) {
        findings.note(message);
      } else {
        findings.problem(message);
      }
      return Optional.empty();
    }
    return Optional.of(keyspace(name, row, scripted));
  }

  private SourceKeyspace keyspace(
      String name, @Nullable SystemRow row, @Nullable Keyspace scripted) {
    Replication replication = row == null ? null : replicationOf(row);
    Keyspace stored =
        schema.withTypes(
            new Keyspace(
                name,
                requireNonNullElse(replication, Replication.simple(1)),
                row == null || row.flag("durable_writes").orElse(true),
                Map.of()),
            findings);
    Set<String> defined = new TreeSet<>(scripted == null ? Set.of() : scripted.tables().keySet());
    tableRows.keySet().stream()
        .filter(table -> table.keyspace().equals(name))
        .forEach(table -> defined.add(table.table()));
    reportAllBut(defined, name);
    // Only the stored replication says where the rows are. A script's may have been edited.
    List<Predicate<Bytes>> replicas = ring.replicas(replication);
    String placement = ring.placement(replication);
    List<SourceTable> tables = new ArrayList<>();
    for (String table : defined) {
      try {
        tables.add(table(new TableName(name, table), stored, replicas, placement));
      } catch (InvalidValueException | RequestException | MoveException e) {
        findings.problem("Left out %s.%s: %s".formatted(name, table, e.getMessage()));
      }
    }
    Keyspace definition =
        scripted == null
            ? stored
            : SourceKeyspace.withMissingTypes(scripted, stored).withTables(Map.of());
    return new SourceKeyspace(definition, tables, row == null ? null : defined);
  }

  /** Names what a keyspace holds besides the tables that have a definition. */
  private void reportAllBut(Set<String> defined, String keyspace) {
    List<String> unsupported = schema.unsupported(keyspace);
    for (String what : unsupported) {
      findings.problem(
          "Left out %s of %s: Heirloom has none of its kind".formatted(what, keyspace));
    }
    for (TableName table : files.tablesWithFiles().toList()) {
      if (table.keyspace().equals(keyspace)
          && !defined.contains(table.table())
          && !unsupported.contains("view " + table.table())) {
        findings.problem(
            "Left out %s, which has files but no definition. Give one with --schema."
                .formatted(table));
      }
    }
  }

  private @Nullable Replication replicationOf(SystemRow keyspace) {
    try {
      return schema.replication(keyspace);
    } catch (InvalidValueException | RequestException e) {
      findings.note(
          "Keyspace %s gets SimpleStrategy: %s".formatted(keyspace.key().toUtf8(), e.getMessage()));
      return null;
    }
  }

  private SourceTable table(
      TableName name, Keyspace keyspace, List<Predicate<Bytes>> replicas, String placement) {
    SystemRow row = tableRows.get(name);
    Table definition =
        request
            .script
            .findTable(name.keyspace(), name.table())
            .orElseGet(() -> schema.draft(requireNonNull(row), keyspace).build(findings));
    UUID id = row == null ? files.onlyIdInFolders(name) : schema.idOf(row);
    List<SourceFile> opened = new ArrayList<>();
    boolean hasAllFiles = true;
    for (int node = 0; node < folders.size(); node++) {
      Set<String> seen = new HashSet<>();
      for (Path file : files.filesOf(folders.get(node), name, id)) {
        try {
          Sstable sstable = files.open(file);
          // Nodes may hold copies of one file, and be replicas of different rows in it.
          String fingerprint = sstable.fingerprint() + "/" + nodes.get(node).shortName();
          if (seen.add(fingerprint)) {
            opened.add(new SourceFile(sstable, fingerprint, node, replicas.get(node)));
          }
        } catch (IOException e) {
          findings.unreadable(file, e);
          hasAllFiles = false;
        }
      }
    }
    return new SourceTable(
        definition,
        opened,
        hasAllFiles,
        nodes.stream().noneMatch(node -> node.tokens().isEmpty()),
        id + " " + placement,
        row == null ? null : history(row),
        times.completeUntil(opened));
  }

  private @Nullable String history(SystemRow table) {
    UUID id = schema.idOf(table);
    List<String> marks =
        nodes.stream().flatMap(node -> node.truncationMark(id).stream()).sorted().toList();
    return marks.size() < nodes.size() ? null : table.newestTimestamp() + " " + marks;
  }
}
