package dev.heirloom.thriftapi;

import static dev.heirloom.thrift.ConsistencyLevel.ONE;
import static dev.heirloom.thriftapi.Structs.EVERYTHING;
import static dev.heirloom.thriftapi.Structs.assertRefused;
import static dev.heirloom.thriftapi.Structs.column;
import static dev.heirloom.thriftapi.Structs.composite;
import static dev.heirloom.thriftapi.Structs.parent;
import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexClause;
import dev.heirloom.thrift.IndexExpression;
import dev.heirloom.thrift.IndexOperator;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thrift.NotFoundException;
import dev.heirloom.thrift.TriggerDef;
import dev.heirloom.type.ScalarType;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The rules of definitions that are Heirloom's own. */
class SchemaCallsTest {
  @RegisterExtension static final TestServer SERVER = new TestServer();

  private ThriftClient client;

  @BeforeEach
  void connect() throws TException {
    client = SERVER.connect();
  }

  @Test
  void theSystemKeyspacesAreListedAndCannotBeChanged() throws TException {
    assertThat(client.describe_keyspaces())
        .extracting(KsDef::getName)
        .contains("system", "system_auth", "system_distributed", "system_traces");
    assertRefused(
        "not user-modifiable",
        () -> client.system_add_column_family(new CfDef("system_auth", "F")));
  }

  @Test
  void aKeyspaceWithABadFamilyIsNotCreatedAtAll() {
    KsDef twice =
        Structs.keyspace("K", 1).setCf_defs(List.of(new CfDef("K", "F"), new CfDef("K", "F")));
    assertRefused("already existing table", () -> client.system_add_keyspace(twice));
    assertThatThrownBy(() -> client.describe_keyspace("K")).isInstanceOf(NotFoundException.class);
  }

  @Test
  void noClassThatAClientNamesIsLoaded() {
    String loadable = "java.lang.String";
    ColumnDef custom =
        new ColumnDef(text("a"), "UTF8Type")
            .setIndex_type(IndexType.CUSTOM)
            .setIndex_options(Map.of("class_name", loadable));
    Map<CfDef, String> refusals =
        Map.of(
            SERVER.family("F").setComparator_type(loadable), loadable,
            SERVER.family("F").setCompaction_strategy(loadable), loadable,
            SERVER.family("F").setCompression_options(Map.of("sstable_compression", loadable)),
                loadable,
            SERVER.family("F").setTriggers(List.of(new TriggerDef("t", Map.of("class", loadable)))),
                "Triggers",
            SERVER.family("F").setColumn_metadata(List.of(custom)), "KEYS");
    refusals.forEach(
        (definition, why) -> assertRefused(why, () -> client.system_add_column_family(definition)));
  }

  @Test
  void aComparatorMayChangeOnlyIfTheOrderOfStoredNamesStays() throws TException {
    client.system_add_column_family(
        SERVER.family("F").setComparator_type("CompositeType(UTF8Type)"));
    client.insert(text("key"), parent("F"), column("", "", 1).setName(composite(0, "a")), ONE);

    assertRefused("omparator", () -> client.system_update_column_family(SERVER.family("F")));
    client.system_update_column_family(
        SERVER.family("F").setComparator_type("CompositeType(UTF8Type,LongType)"));
    assertThat(client.get_count(text("key"), parent("F"), EVERYTHING, ONE)).isEqualTo(1);
  }

  @Test
  void oddDefinitionsThatCassandraAcceptsAreAccepted() throws TException {
    ColumnDef city = new ColumnDef(text("city"), "UTF8Type").setIndex_type(IndexType.COMPOSITES);
    ColumnDef hits = new ColumnDef(text("hits"), "CounterColumnType").setIndex_type(IndexType.KEYS);
    client.system_add_column_family(
        SERVER.family("F").setGc_grace_seconds(-1).setColumn_metadata(List.of(city)));
    client.system_add_column_family(SERVER.counters("G").setColumn_metadata(List.of(hits)));
    client.insert(text("key"), parent("F"), column("city", "Rome", 1), ONE);

    IndexExpression inRome = new IndexExpression(text("city"), IndexOperator.EQ, text("Rome"));
    IndexClause clause = new IndexClause(List.of(inRome), text(""), 10);
    assertThat(client.get_indexed_slices(parent("F"), clause, EVERYTHING, ONE)).hasSize(1);
    List<CfDef> described = client.describe_keyspace(SERVER.keyspace()).cf_defs;
    assertThat(described.get(0).gc_grace_seconds).isEqualTo(-1);
    assertThat(described.get(1).column_metadata.get(0).index_type).isNull();
  }

  @Test
  void aFamilyCannotStartOrStopHoldingCounters() throws TException {
    client.system_add_column_family(SERVER.family("F"));
    assertRefused("counters", () -> client.system_update_column_family(SERVER.counters("F")));
  }

  @Test
  void aDefinitionOutlivesTheRequestThatCarriedIt() throws TException {
    ColumnDef age = new ColumnDef(text("age"), "LongType").setIndex_type(IndexType.KEYS);
    client.system_add_column_family(
        SERVER.family("F").setKey_alias(text("id")).setColumn_metadata(List.of(age)));
    client.insert(text("x".repeat(500)), parent("F"), column("x".repeat(500), "", 1), ONE);

    CfDef described = client.describe_keyspace(SERVER.keyspace()).cf_defs.get(0);
    assertThat(text(described.key_alias)).isEqualTo("id");
    assertThat(described.column_metadata)
        .containsExactly(
            age.setValidation_class(ScalarType.LONG.toString()).setIndex_name("F_age_idx"));
  }

  @Test
  void settingsThatMakeNoSenseAreRefused() {
    Map<CfDef, String> refusals =
        Map.of(
            SERVER.family("F").setDefault_time_to_live(-1), "default_time_to_live",
            SERVER.family("F").setBloom_filter_fp_chance(0), "bloom_filter_fp_chance",
            SERVER.family("F").setMin_index_interval(0), "Min index interval",
            SERVER.family("F").setCaching("SOMETIMES"), "caching",
            SERVER.family("F").setSpeculative_retry("101PERCENTILE"), "speculative_retry",
            SERVER.family("F").setCompression_options(Map.of("chunk_length_kb", "3")),
                "power of 2");
    refusals.forEach(
        (definition, why) -> assertRefused(why, () -> client.system_add_column_family(definition)));
  }
}
