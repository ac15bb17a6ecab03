package dev.heirloom.migrate.upgrade;

import static java.util.stream.Collectors.joining;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.gateway.ClusterSurvey;
import dev.heirloom.migrate.upgrade.FamilyStep.Action;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.KsDef;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a cluster's schema, and says which steps of its way to 5.0 behind a gateway are safe yet.
 */
public final class UpgradeCheck {
  private static final String INDENT = System.lineSeparator() + "      ";

  private final String cluster;
  private final String host;
  private final Map<String, String> releases;
  private final List<String> down;
  private final @Nullable String unknownPartitioner;
  private final List<MissingClass> missingClasses;
  private final List<FamilyStep> families = new ArrayList<>();

  /**
   * Something for the owner to do.
   *
   * @param obstacle what must happen first, or null if it is safe now
   */
  private record Step(String title, boolean isDone, @Nullable String obstacle, List<String> lines) {
    @Override
    public String toString() {
      if (isDone) {
        return "[done] " + title;
      }
      String status =
          obstacle == null
              ? "[safe now] " + title
              : "[NOT YET] " + title + INDENT + "First " + obstacle + ".";
      return status + lines.stream().map(line -> INDENT + line).collect(joining());
    }
  }

  /** Asks one node of Cassandra 1.2 to 3.11 through its Thrift port, and changes nothing. */
  public UpgradeCheck(HeirloomClient client) {
    cluster = client.call(Cassandra.Iface::describe_cluster_name);
    host = client.settings().host();
    String partitioner = client.call(Cassandra.Iface::describe_partitioner);
    unknownPartitioner = Partitioner.withClassName(partitioner).isPresent() ? null : partitioner;
    LegacySchema system = new LegacySchema(client);
    releases = Map.of(client.settings().address(), system.release());
    down = List.of();
    Map<String, String> replication = new TreeMap<>();
    for (KsDef keyspace : client.call(Cassandra.Iface::describe_keyspaces)) {
      String name = keyspace.getName();
      replication.put(name, keyspace.getStrategy_class());
      if (!Schema.isCassandrasOwn(name)) {
        keyspace
            .getCf_defs()
            .forEach(family -> families.add(FamilyStep.of(family, system.isDense(family))));
        for (String table : system.hiddenFromThrift(keyspace)) {
          families.add(
              ClusterSurvey.isGateways(system.comment(name, table))
                  ? FamilyStep.ofGateways(name, table)
                  : FamilyStep.ofCqlTable(name, table));
        }
      }
    }
    missingClasses = MissingClass.in(replication, system.compactions());
    families.sort(Comparator.comparing(FamilyStep::qualifiedName));
  }

  /** Judges a whole cluster of 3.11 or later, as a gateway sees it. */
  public UpgradeCheck(ClusterSurvey survey, String host) {
    cluster = survey.name();
    this.host = host;
    releases = survey.releases();
    down = survey.down();
    unknownPartitioner = null;
    Map<String, String> replication = new TreeMap<>();
    survey
        .schema()
        .userKeyspaces()
        .forEach((name, keyspace) -> replication.put(name, keyspace.replication().strategy()));
    missingClasses = MissingClass.in(replication, survey.compactions());
    survey.tables().forEach(table -> families.add(FamilyStep.of(table)));
    families.sort(Comparator.comparing(FamilyStep::qualifiedName));
  }

  /** Whether a node may be upgraded to the next release beyond 3.11. */
  public boolean isSafe() {
    return upgradeObstacle() == null;
  }

  /** Prints each family's step, the steps in their order, and the verdict. */
  public void print(PrintWriter out) {
    out.println(
        releases.entrySet().stream()
            .map(node -> node.getValue() + " at " + node.getKey())
            .collect(joining(", ", cluster + " runs Cassandra ", ".")));
    out.println();
    printFamilies(out);
    out.printf("%nSteps, in this order. Take a snapshot on every node before the first.%n");
    List<Step> steps = steps();
    for (int i = 0; i < steps.size(); i++) {
      out.printf("%2s. %s%n", i + 1, steps.get(i));
    }
    out.println();
    printVerdict(out);
    out.flush();
  }

  private void printFamilies(PrintWriter out) {
    int width = families.stream().mapToInt(each -> each.qualifiedName().length()).max().orElse(0);
    String line = "%-" + Math.max(width, "Family".length()) + "s  %-13s  %s%n";
    out.printf(line, "Family", "Kind", "Step");
    for (FamilyStep family : families) {
      out.printf(line, family.qualifiedName(), family.kind(), family.action().advice);
      family
          .refusals()
          .forEach(refusal -> out.printf(line, "", "", "a gateway refuses: " + refusal));
      family.cautions().forEach(caution -> out.printf(line, "", "", "caution: " + caution));
    }
  }

  private List<Step> steps() {
    List<Step> steps = new ArrayList<>();
    addIfAny(
        steps,
        "Replace the strategies that Cassandra 5.0 lacks, with these or others that it has.",
        missingClasses.stream().map(MissingClass::remedy));
    addIfAny(
        steps,
        "Move these families' data into families of standard types, and drop them.",
        needing(Action.REWRITE::equals).map(FamilyStep::qualifiedName));
    addIfAny(
        steps,
        "Stop writes to these families. Copy each to a spare `heirloom serve --port 9170`, run the copy again with --verify,"
            + " and drop it. Once a gateway runs, copy it back through the gateway.",
        needing(Action.COPY_OUT::equals)
            .map(
                family ->
                    "heirloom copy --from %s --to 127.0.0.1:9170 --keyspace %s --column-family %s"
                        .formatted(host, family.keyspace(), family.family())));
    steps.add(
        new Step(
            "Upgrade to Cassandra 3.11.", allRunAtLeast(3, 11), unservedObstacle(), List.of()));
    steps.add(
        new Step(
            "Start the gateways, and point the application at them.",
            anyRunsAtLeast(4, 0),
            gatewayObstacle(),
            List.of(
                "In cassandra.yaml on every node:",
                "  start_native_transport: true",
                "  batch_size_fail_threshold_in_kb: 16384",
                "heirloom serve --cql " + host)));
    steps.add(
        new Step(
            "Prepare the keyspaces, once no client uses a node's own Thrift port.",
            needing(Action::isPreparation).findAny().isEmpty(),
            preparationObstacle(),
            preparation()));
    steps.add(
        new Step(
            "Upgrade one node at a time to 4.1, with nodetool drain before and nodetool upgradesstables after.",
            allRunAtLeast(4, 0),
            upgradeObstacle(),
            List.of(
                "Before the first, run nodetool upgradesstables on every node: 4.x cannot read the files of 2.x.",
                "In cassandra.yaml, remove start_rpc, rpc_port and the other Thrift settings, and set:",
                "  batch_size_fail_threshold: 16MiB")));
    steps.add(
        new Step(
            "Upgrade one node at a time to 5.0, in the same way.",
            allRunAtLeast(5, 0),
            allRunAtLeast(4, 0) ? upgradeObstacle() : "bring every node to 4.x",
            List.of("In cassandra.yaml, keep:", "  batch_size_fail_threshold: 16MiB")));
    return steps;
  }

  private static void addIfAny(List<Step> steps, String title, Stream<String> commands) {
    List<String> lines = commands.toList();
    if (!lines.isEmpty()) {
      steps.add(new Step(title, false, null, lines));
    }
  }

  private List<String> preparation() {
    List<String> lines = new ArrayList<>();
    if (needing(Action.OPEN::equals).findAny().isPresent()) {
      lines.add("In cassandra.yaml on every node:");
      lines.add(
          allRunAtLeast(4, 1)
              ? "  drop_compact_storage_enabled: true"
              : "  enable_drop_compact_storage: true");
    }
    needing(Action::isPreparation)
        .map(FamilyStep::keyspace)
        .distinct()
        .forEach(
            keyspace ->
                lines.add(
                    "heirloom upgrade-prepare --cql %s --keyspace %s --apply"
                        .formatted(host, keyspace)));
    return lines;
  }

  private @Nullable String unservedObstacle() {
    if (unknownPartitioner != null) {
      return "copy the keyspaces to a new cluster, since the gateway does not support "
          + unknownPartitioner;
    }
    String unserved = names(Action::blocksGateway);
    return unserved.isEmpty() ? null : "move " + unserved + ", which a gateway cannot serve";
  }

  private @Nullable String gatewayObstacle() {
    String unserved = unservedObstacle();
    return unserved != null || allRunAtLeast(3, 11) ? unserved : "upgrade to 3.11";
  }

  private @Nullable String preparationObstacle() {
    if (anyRunsAtLeast(4, 0) && !allRunAtLeast(4, 0)) {
      return "bring all nodes to one release";
    }
    return down.isEmpty() ? gatewayObstacle() : downObstacle();
  }

  private @Nullable String upgradeObstacle() {
    String unserved = gatewayObstacle();
    String unprepared = names(Action::isPreparation);
    if (unserved != null) {
      return unserved;
    }
    if (!unprepared.isEmpty()) {
      return "prepare " + unprepared;
    }
    return missingClasses.isEmpty() ? downObstacle() : "replace the strategies that 5.0 lacks";
  }

  private @Nullable String downObstacle() {
    return down.isEmpty() ? null : "bring up " + String.join(", ", down);
  }

  private void printVerdict(PrintWriter out) {
    for (MissingClass missing : missingClasses) {
      out.printf(
          "%s uses %s, which stops Cassandra 5.0 from starting.%n", missing.user(), missing.name());
    }
    if (families.stream()
        .anyMatch(
            family -> family.kind().startsWith("super") && family.action() != Action.NOTHING)) {
      out.println(
          "A super family that is left stops Cassandra 5.0 from starting, and there is then no way back.");
    }
    if (!isSafe()) {
      out.println(
          (allRunAtLeast(5, 0) ? "NOT FINISHED: " : "DO NOT UPGRADE TO 4.x OR 5.0 YET: first ")
              + upgradeObstacle()
              + ".");
    } else {
      out.println(
          allRunAtLeast(5, 0)
              ? "The upgrade is complete."
              : "Nothing stands in the way of upgrading the next node.");
    }
  }

  private boolean allRunAtLeast(int major, int minor) {
    return releases.values().stream().allMatch(release -> isAtLeast(release, major, minor));
  }

  private boolean anyRunsAtLeast(int major, int minor) {
    return releases.values().stream().anyMatch(release -> isAtLeast(release, major, minor));
  }

  private static boolean isAtLeast(String release, int major, int minor) {
    Matcher numbers = Pattern.compile("(\\d+)\\.(\\d+)").matcher(release);
    return numbers.lookingAt()
        && Arrays.compare(
                new int[] {Integer.parseInt(numbers.group(1)), Integer.parseInt(numbers.group(2))},
                new int[] {major, minor})
            >= 0;
  }

  private Stream<FamilyStep> needing(Predicate<Action> action) {
    return families.stream().filter(family -> action.test(family.action()));
  }

  private String names(Predicate<Action> action) {
    return needing(action).map(FamilyStep::qualifiedName).collect(joining(", "));
  }
}
