package dev.heirloom.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.apache.tinkerpop.gremlin.process.traversal.P;
import org.apache.tinkerpop.gremlin.process.traversal.dsl.graph.GraphTraversalSource;
import org.apache.tinkerpop.gremlin.structure.Direction;
import org.apache.tinkerpop.gremlin.structure.Vertex;
import org.janusgraph.core.EdgeLabel;
import org.janusgraph.core.JanusGraph;
import org.janusgraph.core.JanusGraphFactory;
import org.janusgraph.core.PropertyKey;
import org.janusgraph.core.schema.JanusGraphManagement;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(strings = {"cassandrathrift", "astyanax"})
class JanusGraphTest {
  @RegisterExtension static final ServerUnderTest HEIRLOOM = new ServerUnderTest(null);

  private static final int TOWNS = 1_200;

  @Parameter String backend;
  private JanusGraph graph;
  private GraphTraversalSource g;

  @BeforeEach
  void createGraph() {
    open();
    JanusGraphManagement schema = graph.openManagement();
    PropertyKey name = schema.makePropertyKey("name").dataType(String.class).make();
    schema.buildIndex("byName", Vertex.class).addKey(name).buildCompositeIndex();
    PropertyKey miles = schema.makePropertyKey("miles").dataType(Integer.class).make();
    EdgeLabel road = schema.makeEdgeLabel("road").make();
    schema.buildEdgeIndex(road, "byMiles", Direction.OUT, miles);
    schema.commit();
  }

  private void open() {
    graph =
        JanusGraphFactory.build()
            .set("storage.backend", backend)
            .set("storage.hostname", HEIRLOOM.host())
            .set("storage.port", HEIRLOOM.port())
            // From Java 15 on the clock is finer than the default unit, which breaks its locks.
            .set("graph.timestamps", "NANO")
            // A claim on a lock counts only if it took under 100 ms, which a busy machine may miss.
            .set("storage.lock.retries", 100)
            .open();
    g = graph.traversal();
  }

  @AfterEach
  void close() {
    graph.close();
  }

  @Test
  void aGraphIsTraversedScannedAndChangedAfterItIsOpenedAgain() {
    Vertex hub = graph.addVertex("name", "hub");
    for (int miles = 0; miles < TOWNS; miles++) {
      hub.addEdge("road", graph.addVertex("name", "town" + miles), "miles", miles);
    }
    graph.tx().commit();
    graph.close();
    open();

    assertThat(
            g.V()
                .has("name", "hub")
                .outE("road")
                .has("miles", P.between(7, 10))
                .inV()
                .values("name")
                .toList())
        .containsExactlyInAnyOrder("town7", "town8", "town9");
    assertThat(g.V().count().next()).isEqualTo(TOWNS + 1);

    g.V().has("name", "town7").drop().iterate();
    graph.tx().commit();
    assertThat(g.V().has("name", "hub").out("road").count().next()).isEqualTo(TOWNS - 1);
    assertThat(g.V().count().next()).isEqualTo(TOWNS);
  }

  @Test
  void aLockKeepsTwoTransactionsFromDefiningOneKey() {
    JanusGraphManagement first = graph.openManagement();
    JanusGraphManagement second = graph.openManagement();
    first.makePropertyKey("founded").dataType(Integer.class).make();
    second.makePropertyKey("founded").dataType(String.class).make();
    first.commit();

    assertThatThrownBy(second::commit).hasStackTraceContaining("PermanentLockingException");
    assertThat(graph.getPropertyKey("founded").dataType()).isEqualTo(Integer.class);
  }
}
