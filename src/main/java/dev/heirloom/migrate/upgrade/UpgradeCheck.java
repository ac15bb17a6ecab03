package dev.heirloom.migrate.upgrade;

import static java.util.stream.Collectors.joining;

import dev.heirloom.client.HeirloomClient;
import dev.heirloom.migrate.LegacySchema;
import dev.heirloom.migrate.upgrade.FamilyStep.Action;
import dev.heirloom.model.Partitioner;
import dev.heirloom.model.Schema;
import dev.heirloom.thrift.Cassandra;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.KsDef;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/** Reads a 2.x or 3.x cluster's schema, and says how to bring it to 5.0 behind a gateway. */
public final class UpgradeCheck {
  private final String address;
  private final String cluster;
  private final String partitioner;
  private final String release;
  private final List<MissingClass> missingClasses;
  private final List<FamilyStep> families = new ArrayList<>();

  /** Reads all that is needed, and changes nothing. */
  public UpgradeCheck(HeirloomClient client) {
    address = client.settings().address();
    cluster = client.call(Cassandra.Iface::describe_cluster_name);
    partitioner = client.call(Cassandra.Iface::describe_partitioner);
    LegacySchema system = new LegacySchema(client);
    release = system.release();
    List<KsDef> keyspaces = client.call(Cassandra.Iface::describe_keyspaces);
    missingClasses = MissingClass.in(keyspaces, system.compactions());
    for (KsDef keyspace : keyspaces) {
      if (!Schema.isCassandrasOwn(keyspace.getName())) {
        for (CfDef family : keyspace.getCf_defs()) {
          families.add(FamilyStep.of(family, system.isDense(family)));
        }
        for (String table : system.hiddenFromThrift(keyspace)) {
          families.add(FamilyStep.ofCqlTable(keyspace.getName(), table));
        }
      }
    }
    families.sort(Comparator.comparing(FamilyStep::qualifiedName));
  }

  /** Whether the cluster can be upgraded as it is. */
  public boolean isSafe() {
    return hasKnownPartitioner()
        && missingClasses.isEmpty()
        && families.stream().noneMatch(family -> family.action().blocksUpgrade());
  }

  /** Prints each family's step, the steps in their order, and the verdict. */
  public void print(PrintWriter out) {
    out.printf("%s at %s runs Cassandra %s.%n%n", cluster, address, release);
    printFamilies(out);
    out.printf("%nSteps, in this order:%n");
    List<String> steps = steps();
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
      family.cautions().forEach(caution -> out.printf(line, "", "", "caution: " + caution));
    }
  }

  private List<String> steps() {
    List<String> steps = new ArrayList<>();
    steps.add("Take a snapshot on every node: nodetool snapshot");
    addStep(
        steps,
        "Replace the strategies that Cassandra 5.0 lacks, with these or others that it has:",
        missingClasses.stream().map(MissingClass::remedy).toList());
    addStep(
        steps,
        Action.REWRITE,
        "Move these families' data into families of standard types, and drop them:",
        FamilyStep::qualifiedName);
    addStep(
        steps,
        Action.MOVE_OUT,
        "Stop writes to these families, and copy them to a spare `heirloom serve --port 9170`."
            + " Then run each command again with --verify:",
        family -> copyCommand(address, "127.0.0.1:9170", family));
    addStep(
        steps,
        Action.MOVE_OUT,
        "Drop them from the cluster, in `heirloom shell`:",
        family -> "use %s; drop column family %s;".formatted(family.keyspace(), family.family()));
    if (!release.startsWith("3.11.")) {
      steps.add("Upgrade to Cassandra 3.11, and run this check again.");
    }
    steps.add("On every node: nodetool upgradesstables, then nodetool drain");
    steps.add("Upgrade to Cassandra 5.0. A rolling upgrade must stop at 4.x on the way.");
    addStep(
        steps,
        Action.DROP_COMPACT_STORAGE,
        "With drop_compact_storage_enabled: true in cassandra.yaml, run in CQL:",
        family ->
            "ALTER TABLE \"%s\".\"%s\" DROP COMPACT STORAGE;"
                .formatted(family.keyspace(), family.family()));
    steps.add("Start the gateway: heirloom serve --cql HOST:9042");
    addStep(
        steps,
        Action.MOVE_OUT,
        "Copy the dropped families back through the gateway, and again with --verify:",
        family -> copyCommand("127.0.0.1:9170", "127.0.0.1:9160", family));
    return steps;
  }

  private void addStep(
      List<String> steps, Action action, String title, Function<FamilyStep, String> command) {
    addStep(steps, title, needing(action).stream().map(command).toList());
  }

  private static void addStep(List<String> steps, String title, List<String> commands) {
    if (!commands.isEmpty()) {
      String indent = System.lineSeparator() + "      ";
      steps.add(title + indent + String.join(indent, commands));
    }
  }

  private void printVerdict(PrintWriter out) {
    if (!needing(Action.MOVE_OUT).isEmpty()) {
      out.println(
          "DO NOT UPGRADE YET: copy out and drop "
              + needing(Action.MOVE_OUT).stream()
                  .map(FamilyStep::qualifiedName)
                  .collect(joining(", "))
              + " first. A super family stops Cassandra 5.0 from starting, and there is then no"
              + " way back.");
    }
    if (!needing(Action.REWRITE).isEmpty()) {
      out.println("DO NOT UPGRADE YET: the gateway cannot serve a family with a custom type.");
    }
    for (MissingClass missing : missingClasses) {
      out.printf(
          "DO NOT UPGRADE YET: %s uses %s, which stops Cassandra 5.0 from starting.%n",
          missing.user(), missing.name());
    }
    if (!hasKnownPartitioner()) {
      out.println(
          "DO NOT UPGRADE: the gateway does not support "
              + partitioner
              + ". Copy the keyspaces to a new cluster instead.");
    }
    if (isSafe()) {
      out.println("No family stands in the way of the upgrade.");
    }
  }

  private boolean hasKnownPartitioner() {
    return Partitioner.withClassName(partitioner).isPresent();
  }

  private List<FamilyStep> needing(Action action) {
    return families.stream().filter(family -> family.action() == action).toList();
  }

  private static String copyCommand(String from, String to, FamilyStep family) {
    return "heirloom copy --from %s --to %s --keyspace %s --column-family %s"
        .formatted(from, to, family.keyspace(), family.family());
  }
}
