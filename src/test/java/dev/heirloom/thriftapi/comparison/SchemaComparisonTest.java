package dev.heirloom.thriftapi.comparison;

import static dev.heirloom.thriftapi.Structs.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.heirloom.store.Gap;
import dev.heirloom.thrift.CfDef;
import dev.heirloom.thrift.ColumnDef;
import dev.heirloom.thrift.IndexType;
import dev.heirloom.thrift.KsDef;
import dev.heirloom.thriftapi.Structs;
import java.util.List;
import java.util.Map;
import org.apache.thrift.TException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Definitions are completed and described as Cassandra 2.2 does it. */
@ParameterizedClass
@MethodSource(Candidate.ALL)
class SchemaComparisonTest {
  @Parameter Candidate candidate;

  @AutoClose private Twins twins;

  @BeforeEach
  void start() throws Exception {
    twins = new Twins(candidate);
  }

  @Test
  void aDescribedFamilyCanBeSentBackAsAnUpdate() throws TException {
    for (CfDef definition : definitions()) {
      assertThat(twins.both.system_add_column_family(definition)).isNotNull();
      CfDef described = twins.both.describe_keyspace(twins.keyspace).cf_defs.get(0);
      assertThat(twins.both.system_update_column_family(described.setComment("new"))).isNotNull();
      twins.both.describe_keyspace(twins.keyspace);
      twins.both.system_drop_column_family(definition.name);
    }
  }

  @Test
  void keyspacesOfEachStrategy() throws TException {
    List<KsDef> definitions =
        List.of(
            Structs.keyspace(twins.keyspace, 3).setDurable_writes(false),
            Structs.keyspace(twins.keyspace, 2).setStrategy_class("OldNetworkTopologyStrategy"),
            new KsDef(twins.keyspace, "NetworkTopologyStrategy", List.of())
                .setStrategy_options(Map.of("datacenter1", "3", "elsewhere", "0")));
    for (KsDef definition :
        twins.has(Gap.FEWER_STRATEGIES) ? definitions.subList(0, 1) : definitions) {
      assertThat(twins.both.system_update_keyspace(definition)).isNotNull();
      twins.both.describe_keyspace(twins.keyspace);
    }
  }

  @Test
  void constants() throws TException {
    assertThat(twins.both.describe_version()).isEqualTo("20.1.0");
    twins.both.describe_snitch();
    twins.both.describe_cluster_name();
  }

  private List<CfDef> definitions() {
    ColumnDef indexed = new ColumnDef(text("first name"), "UTF8Type").setIndex_type(IndexType.KEYS);
    return List.of(
        family(),
        family().setColumn_type("Super").setDefault_validation_class("CounterColumnType"),
        family()
            .setComparator_type("UTF8Type")
            .setColumn_metadata(List.of(new ColumnDef(indexed.name, "LongType"), indexed)),
        family()
            .setKey_validation_class("CompositeType(UTF8Type,Int32Type)")
            .setIndex_interval(4096),
        family()
            .setComparator_type("CompositeType(LongType(reversed=true), UTF8Type)")
            .setKey_validation_class("UTF8Type")
            .setKey_alias(text("id"))
            .setGc_grace_seconds(0)
            .setDefault_time_to_live(60)
            .setCaching("rows_only")
            .setSpeculative_retry("95percentile")
            .setCompaction_strategy("LeveledCompactionStrategy")
            .setCompaction_strategy_options(Map.of("sstable_size_in_mb", "10"))
            .setCompression_options(
                Map.of("sstable_compression", "SnappyCompressor", "chunk_length_kb", "64")),
        family()
            .setCompression_options(Map.of())
            .setBloom_filter_fp_chance(0.5)
            .setReplicate_on_write(true)
            .setRow_cache_size(1000)
            .setId(7));
  }

  private CfDef family() {
    return new CfDef(twins.keyspace, "Family");
  }
}
