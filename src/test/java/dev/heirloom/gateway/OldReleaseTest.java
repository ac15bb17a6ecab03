package dev.heirloom.gateway;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.counter;
import static dev.heirloom.thriftapi.Structs.number;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;

import dev.heirloom.migrate.upgrade.Shop;
import dev.heirloom.model.Schema;
import dev.heirloom.store.RandomHistory;
import dev.heirloom.store.Rows;
import dev.heirloom.testing.RealCassandra;
import dev.heirloom.testing.Release;
import dev.heirloom.testing.TestGateway;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.Column;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.ColumnParent;
import dev.heirloom.thrift.ColumnPath;
import dev.heirloom.thrift.ConsistencyLevel;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.TimedOutException;
import dev.heirloom.thrift.UnavailableException;
import dev.heirloom.thriftapi.Structs;
import dev.heirloom.thriftapi.ThriftClient;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A gateway beside the Thrift port of a Cassandra 3.11, before and while its keyspace is prepared.
 */
class OldReleaseTest {
  @AutoClose private static TestGateway gateway;
  @AutoClose private static GatewayStore store;
  private static RealCassandra node;

  private final String keyspace = "shop_" + UUID.randomUUID().toString().substring(0, 8);
  @AutoClose private ThriftClient own;
  @AutoClose private ThriftClient served;

  /** Stands for the end of the process that prepares a keyspace. */
  private static final class Killed extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  @BeforeAll
  static void start() throws IOException {
    node = RealCassandra.shared(Release.V3_11);
    gateway = TestGateway.before(node);
    store = GatewayStore.connect(TestGateway.settingsFor(node));
  }

  @BeforeEach
  void fillShop() throws TException {
    own = ThriftClient.connect(node.host(), node.thriftPort());
    Shop.create(own, keyspace, 1);
    own.set_keyspace(keyspace);
    Shop.write(own, "ann");
    store.editor().publish();
    served = gateway.connect();
    served.set_keyspace(keyspace);
  }

  @Test
  void eachPortReadsWhatTheOtherWroteAndTheSchemaStaysAsItIs() throws TException {
    Map<String, List<String>> version = own.describe_schema_versions();

    Shop.write(served, "bob");
    served.atomic_batch_mutate(
        Map.of(
            text("cat"),
            Map.of("Users", List.of(Structs.put(column("extra", "1", 1)))),
            text("dan"),
            Map.of("Events", List.of(Structs.put(item(1, 1))))),
        ONE);
    assertThat(
            served.cas(
                    text("eve"),
                    "Users",
                    List.of(),
                    List.of(column("state", "TX", 0)),
                    ConsistencyLevel.SERIAL,
                    ONE)
                .success)
        .isTrue();

    assertThat(Shop.dump(served, keyspace)).containsExactlyEntriesOf(Shop.dump(own, keyspace));
    assertThat(own.describe_schema_versions()).isEqualTo(version);
    assertThat(served.describe_schema_versions().keySet()).isEqualTo(version.keySet());
  }

  @Test
  void aCompactStaticFamilyAgreesWithAModelOverARandomHistory() throws TException {
    own.system_add_column_family(
        new CfDef(keyspace, "Declared")
            .setComparator_type("UTF8Type")
            .setKey_validation_class("UTF8Type")
            .setColumn_metadata(List.of(new ColumnDef(text("ab"), "UTF8Type"))));
    Schema schema = store.editor().publish().schema();

    new RandomHistory(new Rows(store, schema.table(keyspace, "Declared"))).check();
  }

  @Test
  void aPreparationThatIsKilledAtEveryStepLosesNothing() throws Exception {
    Map<String, Object> before = Shop.dump(served, keyspace);
    assertThat(preparation(line -> {}).plan())
        .satisfiesExactlyInAnyOrder(
            line -> assertThat(line).contains("Orders", "verify").doesNotContain("PAUSED"),
            line -> assertThat(line).contains("Votes", "PAUSED"),
            line ->
                assertThat(line).contains("Users", "drop its compact storage", "rebuild index"));

    Set<String> reached = new HashSet<>();
    while (!preparation(line -> {}).plan().isEmpty()) {
      try {
        preparation(
                line -> {
                  if (reached.add(line)) {
                    throw new Killed();
                  }
                })
            .run();
      } catch (Killed e) {
        assertThat(Shop.dump(served, keyspace))
            .as("after %s", reached)
            .containsExactlyEntriesOf(before);
      }
    }

    assertThat(reached).hasSizeGreaterThan(10);
    assertThat(Shop.dump(served, keyspace)).containsExactlyEntriesOf(before);
    ClusterSchema after = store.editor().publish();
    assertThat(after.schema().keyspace(keyspace).tables().values())
        .allSatisfy(
            table -> {
              assertThat(after.allStored(table))
                  .singleElement()
                  .extracting(StoredTable::view)
                  .isEqualTo(CqlBuilder.View.EITHER);
              assertThat(after.stored(table).indexes().values())
                  .hasSameSizeAs(table.indexes())
                  .noneMatch(StoredTable.StoredIndex::isKeys);
            });
    served.system_drop_column_family("Orders");
    assertThat(store.editor().publish().isHidden(keyspace, "Orders_heirloom")).isFalse();
  }

  @Test
  void writesDuringAMoveSurviveItAndOnlySuperCountersPause() throws Exception {
    ColumnParent order = parent("Orders").setSuper_column(text("order"));

    CompletableFuture<Void> running = CompletableFuture.runAsync(preparation(step -> {})::run);
    int items = 0;
    int votes = 0;
    int refused = 0;
    for (; !running.isDone(); items++) {
      served.insert(text("busy" + items % 7), order, item(items, 20), ONE);
      served.insert(text("busy"), parent("Users"), column("state", "s" + items, items), ONE);
      IndexExpression latest =
          new IndexExpression(text("state"), IndexOperator.EQ, text("s" + items));
      assertThat(
              served.get_range_slices(
                  parent("Users"),
                  EVERYTHING,
                  Structs.allKeys(9).setRow_filter(List.of(latest)),
                  ONE))
          .hasSize(1);
      try {
        served.add(
            text("busy"), parent("Votes").setSuper_column(text("poll")), counter("yes", 1), ONE);
        votes++;
      } catch (UnavailableException paused) {
        refused++;
      } catch (TimedOutException overtaken) {
        votes = (int) votesOf("busy");
      }
    }
    running.get();

    int found = 0;
    for (int row = 0; row < 7; row++) {
      found += served.get_count(text("busy" + row), order, EVERYTHING, ONE);
    }
    assertThat(found).isEqualTo(items);
    assertThat(votesOf("busy")).isEqualTo(votes);
    assertThat(refused).isPositive();
  }

  @Test
  void theVerificationMendsWhatTheCopyCouldNotKnow() throws Exception {
    ColumnParent order = parent("Orders").setSuper_column(text("order"));
    served.remove(text("late"), new ColumnPath("Orders"), 10, ONE);
    List<String> steps = new ArrayList<>();

    preparation(
            step -> {
              steps.add(step);
              if (step.contains("Orders: copied")) {
                assertThatNoException()
                    .isThrownBy(
                        () -> {
                          // Only the old table has the deletion that hides the first, and only it
                          // gets the second.
                          served.insert(text("late"), order, item(1, 5), ONE);
                          own.insert(text("astray"), order, item(2, 5), ONE);
                        });
              }
            })
        .run();

    assertThat(steps).contains(keyspace + ".Orders: mended 2 cells that differed; comparing again");
    assertThat(served.get_count(text("late"), order, EVERYTHING, ONE)).isZero();
    assertThat(served.get_count(text("astray"), order, EVERYTHING, ONE)).isOne();
  }

  private long votesOf(String key) throws TException {
    return served.get(
            text(key),
            new ColumnPath("Votes").setSuper_column(text("poll")).setColumn(text("yes")),
            ONE)
        .counter_column
        .value;
  }

  private KeyspacePreparation preparation(Consumer<String> report) {
    return new KeyspacePreparation(store, keyspace, Duration.ofMillis(300), report);
  }

  private static Column item(long number, long timestamp) {
    return new Column(number(number)).setValue(text("item")).setTimestamp(timestamp);
  }
}
