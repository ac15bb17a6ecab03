package dev.heirloom.it;

import static me.prettyprint.hector.api.beans.AbstractComposite.ComponentEquality.EQUAL;
import static me.prettyprint.hector.api.beans.AbstractComposite.ComponentEquality.GREATER_THAN_EQUAL;
import static org.assertj.core.api.Assertions.assertThat;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.heirloom.Heirloom;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import me.prettyprint.cassandra.model.BasicColumnDefinition;
import me.prettyprint.cassandra.model.BasicColumnFamilyDefinition;
import me.prettyprint.cassandra.serializers.CompositeSerializer;
import me.prettyprint.cassandra.serializers.StringSerializer;
import me.prettyprint.cassandra.service.CassandraHost;
import me.prettyprint.cassandra.service.CassandraHostConfigurator;
import me.prettyprint.cassandra.service.ColumnSliceIterator;
import me.prettyprint.cassandra.service.KeyIterator;
import me.prettyprint.cassandra.service.ThriftCfDef;
import me.prettyprint.hector.api.Cluster;
import me.prettyprint.hector.api.Keyspace;
import me.prettyprint.hector.api.beans.AbstractComposite.ComponentEquality;
import me.prettyprint.hector.api.beans.Composite;
import me.prettyprint.hector.api.beans.HColumn;
import me.prettyprint.hector.api.beans.Row;
import me.prettyprint.hector.api.ddl.ColumnFamilyDefinition;
import me.prettyprint.hector.api.ddl.ColumnIndexType;
import me.prettyprint.hector.api.ddl.ColumnType;
import me.prettyprint.hector.api.ddl.ComparatorType;
import me.prettyprint.hector.api.factory.HFactory;
import me.prettyprint.hector.api.mutation.Mutator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class HectorTest {
  private static final String KEYSPACE = "Tutorial";
  private static final String CITIES = "CountryStateCity";
  private static final StringSerializer TEXT = StringSerializer.get();
  private static final CompositeSerializer COMPOSITE = CompositeSerializer.get();

  private static Heirloom server;
  private static int port;
  private static Cluster cluster;
  private static Keyspace keyspace;

  @BeforeAll
  static void loadCities() throws IOException {
    server = Heirloom.builder().start();
    port = ServerUnderTest.portOf(server);
    // The cluster behind a gateway has one node.
    int copies = ServerUnderTest.isGateway() ? 1 : 3;
    cluster = HFactory.getOrCreateCluster("first", hosts());
    ColumnFamilyDefinition cities = family(CITIES);
    cities.setComparatorType(ComparatorType.COMPOSITETYPE);
    cities.setComparatorTypeAlias("(UTF8Type,UTF8Type,UTF8Type)");
    cluster.addKeyspace(
        HFactory.createKeyspaceDefinition(KEYSPACE, "SimpleStrategy", copies, List.of(cities)),
        true);
    keyspace = HFactory.createKeyspace(KEYSPACE, cluster);

    Mutator<String> mutator = mutator();
    try (CsvReader<NamedCsvRecord> csv =
        CsvReader.builder()
            .ofNamedCsvRecord(HectorTest.class.getResourceAsStream("/data/cities.csv"))) {
      for (NamedCsvRecord city : csv) {
        Composite name =
            name(EQUAL, city.getField("country"), city.getField("state"), city.getField("city"));
        mutator.addInsertion(
            "ALL", CITIES, HFactory.createColumn(name, city.getField("timezone"), COMPOSITE, TEXT));
        if (mutator.getPendingMutationCount() == 1000) {
          mutator.execute();
        }
      }
    }
    mutator.execute();
  }

  @AfterAll
  static void stop() {
    HFactory.shutdownCluster(cluster);
    server.close();
  }

  @Test
  void itsOwnIteratorGetsTheTutorialsCounts() {
    assertThat(slice(name(EQUAL, "US"), name(GREATER_THAN_EQUAL, "US"), false)).hasSize(2972);
    assertThat(slice(name(EQUAL, "US", "CA"), name(GREATER_THAN_EQUAL, "US", "CA"), false))
        .hasSize(413);
    assertThat(slice(name(EQUAL, "US", "CA", "San "), name(EQUAL, "US", "CA", "San!"), false))
        .hasSize(21);
    assertThat(slice(name(EQUAL, "US", "WV"), name(GREATER_THAN_EQUAL, "US", "WY"), false))
        .hasSize(17);
  }

  @Test
  void itsOwnIteratorPagesBackwards() {
    Composite first = name(EQUAL, "US", "TX");
    Composite last = name(GREATER_THAN_EQUAL, "US", "TX");
    List<String> backwards = slice(last, first, true);
    Collections.reverse(backwards);
    assertThat(backwards).contains("Austin=America/Chicago").isEqualTo(slice(first, last, false));
  }

  /** Hector would add any other address in the ring to its pools, or to its downed hosts. */
  @Test
  void hostDiscoveryFindsThisServerAndNoOther() {
    Cluster discovering = HFactory.getOrCreateCluster("second", hosts());
    try {
      assertThat(discovering.describeRing(KEYSPACE))
          .singleElement()
          .satisfies(range -> assertThat(range.getEndpoints()).containsExactly(server.host()));
      assertThat(discovering.getConnectionManager().getHosts())
          .containsExactly(new CassandraHost(server.host(), port));
      assertThat(discovering.getConnectionManager().getDownedHosts()).isEmpty();
    } finally {
      HFactory.shutdownCluster(discovering);
    }
  }

  @Test
  void superColumnsHoldColumns() {
    ColumnFamilyDefinition family = family("Addresses");
    family.setColumnType(ColumnType.SUPER);
    family.setSubComparatorType(ComparatorType.UTF8TYPE);
    cluster.addColumnFamily(family, true);
    List<HColumn<String, String>> columns = List.of(HFactory.createStringColumn("zip", "78701"));
    mutator()
        .insert("k", "Addresses", HFactory.createSuperColumn("home", columns, TEXT, TEXT, TEXT));

    var query = HFactory.createSubColumnQuery(keyspace, TEXT, TEXT, TEXT, TEXT);
    query.setColumnFamily("Addresses").setKey("k").setSuperColumn("home").setColumn("zip");
    assertThat(query.execute().get().getValue()).isEqualTo("78701");
  }

  @Test
  void countersAddUp() {
    ColumnFamilyDefinition family = family("Hits");
    family.setDefaultValidationClass("CounterColumnType");
    cluster.addColumnFamily(family, true);
    mutator().incrementCounter("k", "Hits", "home", 5);
    mutator().decrementCounter("k", "Hits", "home", 2);

    var query = HFactory.createCounterColumnQuery(keyspace, TEXT, TEXT);
    query.setColumnFamily("Hits").setKey("k").setName("home");
    assertThat(query.execute().get().getValue()).isEqualTo(3);
  }

  @Test
  void anIndexAddedToADescribedFamilyFindsOlderRows() {
    cluster.addColumnFamily(family("Users"), true);
    mutator().insert("k1", "Users", HFactory.createStringColumn("state", "TX"));
    mutator().insert("k2", "Users", HFactory.createStringColumn("state", "CA"));
    BasicColumnFamilyDefinition users =
        cluster.describeKeyspace(KEYSPACE).getCfDefs().stream()
            .filter(family -> family.getName().equals("Users"))
            .map(BasicColumnFamilyDefinition::new)
            .findAny()
            .orElseThrow();
    BasicColumnDefinition state = new BasicColumnDefinition();
    state.setName(TEXT.toByteBuffer("state"));
    state.setValidationClass("UTF8Type");
    state.setIndexType(ColumnIndexType.KEYS);
    state.setIndexName("by_state");
    users.addColumnDefinition(state);
    cluster.updateColumnFamily(new ThriftCfDef(users), true);

    var query = HFactory.createIndexedSlicesQuery(keyspace, TEXT, TEXT, TEXT);
    query.setColumnFamily("Users").setColumnNames("state").addEqualsExpression("state", "CA");
    assertThat(query.execute().get().getList()).extracting(Row::getKey).containsExactly("k2");
  }

  @Test
  void itsKeyIteratorMeetsEveryRowOnce() {
    cluster.addColumnFamily(family("Many"), true);
    List<String> keys = IntStream.range(0, 1200).mapToObj(i -> "row" + i).toList();
    Mutator<String> mutator = mutator();
    keys.forEach(key -> mutator.addInsertion(key, "Many", HFactory.createStringColumn("a", "b")));
    mutator.execute();

    List<String> met = new ArrayList<>();
    new KeyIterator<>(keyspace, "Many", TEXT).forEach(met::add);
    assertThat(met).containsExactlyInAnyOrderElementsOf(keys);
  }

  private static CassandraHostConfigurator hosts() {
    CassandraHostConfigurator hosts = new CassandraHostConfigurator(server.host());
    hosts.setPort(port);
    hosts.setAutoDiscoverHosts(true);
    hosts.setRunAutoDiscoveryAtStartup(true);
    return hosts;
  }

  private static ColumnFamilyDefinition family(String name) {
    return HFactory.createColumnFamilyDefinition(KEYSPACE, name, ComparatorType.UTF8TYPE);
  }

  private static Mutator<String> mutator() {
    return HFactory.createMutator(keyspace, TEXT);
  }

  private static Composite name(ComponentEquality end, String... parts) {
    Composite name = new Composite();
    for (int i = 0; i < parts.length; i++) {
      name.addComponent(i, parts[i], i == parts.length - 1 ? end : EQUAL);
    }
    return name;
  }

  private static List<String> slice(Composite start, Composite finish, boolean reversed) {
    var query = HFactory.createSliceQuery(keyspace, TEXT, COMPOSITE, TEXT);
    query.setColumnFamily(CITIES).setKey("ALL");
    List<String> cities = new ArrayList<>();
    new ColumnSliceIterator<>(query, start, finish, reversed)
        .forEachRemaining(city -> cities.add(city.getName().get(2, TEXT) + "=" + city.getValue()));
    return cities;
  }
}
