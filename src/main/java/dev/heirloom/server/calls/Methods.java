package dev.heirloom.server.calls;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static dev.heirloom.model.RequestException.invalid;
import static dev.heirloom.server.calls.Need.anyRightOn;
import static dev.heirloom.server.calls.Need.anyUser;
import static dev.heirloom.server.calls.Need.nothing;
import static dev.heirloom.server.calls.Need.right;
import static dev.heirloom.server.calls.Need.rightOn;

import dev.heirloom.thrift.Cassandra.add_args;
import dev.heirloom.thrift.Cassandra.add_result;
import dev.heirloom.thrift.Cassandra.atomic_batch_mutate_args;
import dev.heirloom.thrift.Cassandra.atomic_batch_mutate_result;
import dev.heirloom.thrift.Cassandra.batch_mutate_args;
import dev.heirloom.thrift.Cassandra.batch_mutate_result;
import dev.heirloom.thrift.Cassandra.cas_args;
import dev.heirloom.thrift.Cassandra.cas_result;
import dev.heirloom.thrift.Cassandra.describe_cluster_name_args;
import dev.heirloom.thrift.Cassandra.describe_cluster_name_result;
import dev.heirloom.thrift.Cassandra.describe_keyspace_args;
import dev.heirloom.thrift.Cassandra.describe_keyspace_result;
import dev.heirloom.thrift.Cassandra.describe_keyspaces_args;
import dev.heirloom.thrift.Cassandra.describe_keyspaces_result;
import dev.heirloom.thrift.Cassandra.describe_local_ring_args;
import dev.heirloom.thrift.Cassandra.describe_local_ring_result;
import dev.heirloom.thrift.Cassandra.describe_partitioner_args;
import dev.heirloom.thrift.Cassandra.describe_partitioner_result;
import dev.heirloom.thrift.Cassandra.describe_ring_args;
import dev.heirloom.thrift.Cassandra.describe_ring_result;
import dev.heirloom.thrift.Cassandra.describe_schema_versions_args;
import dev.heirloom.thrift.Cassandra.describe_schema_versions_result;
import dev.heirloom.thrift.Cassandra.describe_snitch_args;
import dev.heirloom.thrift.Cassandra.describe_snitch_result;
import dev.heirloom.thrift.Cassandra.describe_splits_args;
import dev.heirloom.thrift.Cassandra.describe_splits_ex_args;
import dev.heirloom.thrift.Cassandra.describe_splits_ex_result;
import dev.heirloom.thrift.Cassandra.describe_splits_result;
import dev.heirloom.thrift.Cassandra.describe_token_map_args;
import dev.heirloom.thrift.Cassandra.describe_token_map_result;
import dev.heirloom.thrift.Cassandra.describe_version_args;
import dev.heirloom.thrift.Cassandra.describe_version_result;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_result;
import dev.heirloom.thrift.Cassandra.execute_cql_query_args;
import dev.heirloom.thrift.Cassandra.execute_cql_query_result;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql3_query_result;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql_query_result;
import dev.heirloom.thrift.Cassandra.get_args;
import dev.heirloom.thrift.Cassandra.get_count_args;
import dev.heirloom.thrift.Cassandra.get_count_result;
import dev.heirloom.thrift.Cassandra.get_indexed_slices_args;
import dev.heirloom.thrift.Cassandra.get_indexed_slices_result;
import dev.heirloom.thrift.Cassandra.get_multi_slice_args;
import dev.heirloom.thrift.Cassandra.get_multi_slice_result;
import dev.heirloom.thrift.Cassandra.get_paged_slice_args;
import dev.heirloom.thrift.Cassandra.get_paged_slice_result;
import dev.heirloom.thrift.Cassandra.get_range_slices_args;
import dev.heirloom.thrift.Cassandra.get_range_slices_result;
import dev.heirloom.thrift.Cassandra.get_result;
import dev.heirloom.thrift.Cassandra.get_slice_args;
import dev.heirloom.thrift.Cassandra.get_slice_result;
import dev.heirloom.thrift.Cassandra.insert_args;
import dev.heirloom.thrift.Cassandra.insert_result;
import dev.heirloom.thrift.Cassandra.login_args;
import dev.heirloom.thrift.Cassandra.login_result;
import dev.heirloom.thrift.Cassandra.multiget_count_args;
import dev.heirloom.thrift.Cassandra.multiget_count_result;
import dev.heirloom.thrift.Cassandra.multiget_slice_args;
import dev.heirloom.thrift.Cassandra.multiget_slice_result;
import dev.heirloom.thrift.Cassandra.prepare_cql3_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql3_query_result;
import dev.heirloom.thrift.Cassandra.prepare_cql_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql_query_result;
import dev.heirloom.thrift.Cassandra.remove_args;
import dev.heirloom.thrift.Cassandra.remove_counter_args;
import dev.heirloom.thrift.Cassandra.remove_counter_result;
import dev.heirloom.thrift.Cassandra.remove_result;
import dev.heirloom.thrift.Cassandra.set_cql_version_args;
import dev.heirloom.thrift.Cassandra.set_cql_version_result;
import dev.heirloom.thrift.Cassandra.set_keyspace_args;
import dev.heirloom.thrift.Cassandra.set_keyspace_result;
import dev.heirloom.thrift.Cassandra.system_add_column_family_args;
import dev.heirloom.thrift.Cassandra.system_add_column_family_result;
import dev.heirloom.thrift.Cassandra.system_add_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_add_keyspace_result;
import dev.heirloom.thrift.Cassandra.system_drop_column_family_args;
import dev.heirloom.thrift.Cassandra.system_drop_column_family_result;
import dev.heirloom.thrift.Cassandra.system_drop_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_drop_keyspace_result;
import dev.heirloom.thrift.Cassandra.system_update_column_family_args;
import dev.heirloom.thrift.Cassandra.system_update_column_family_result;
import dev.heirloom.thrift.Cassandra.system_update_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_update_keyspace_result;
import dev.heirloom.thrift.Cassandra.trace_next_query_args;
import dev.heirloom.thrift.Cassandra.trace_next_query_result;
import dev.heirloom.thrift.Cassandra.truncate_args;
import dev.heirloom.thrift.Cassandra.truncate_result;
import dev.heirloom.thrift.cassandraConstants;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The table of the API's methods: for each, who may call it and what answers it. */
final class Methods {
  private final Map<String, Method<?>> byName = new HashMap<>();

  @Nullable Method<?> find(String name) {
    return byName.get(name);
  }

  void addSession(SessionCalls calls) {
    does("login", login_args::new, login_result::new, nothing(), calls::login);
    does(
        "set_keyspace",
        set_keyspace_args::new,
        set_keyspace_result::new,
        nothing(),
        calls::setKeyspace);
    does(
        "set_cql_version",
        set_cql_version_args::new,
        set_cql_version_result::new,
        nothing(),
        (session, args) -> {});
    returns(
        "trace_next_query",
        trace_next_query_args::new,
        trace_next_query_result::new,
        anyUser(),
        (session, args, result) -> result.setSuccess(calls.traceNextQuery(session)));
  }

  void addReads(ReadCalls reads, ScanCalls scans) {
    streams("get", get_args::new, get_result::new, right(READ), reads::get);
    streams("get_slice", get_slice_args::new, get_slice_result::new, right(READ), reads::getSlice);
    streams(
        "get_multi_slice",
        get_multi_slice_args::new,
        get_multi_slice_result::new,
        right(READ),
        reads::getMultiSlice);
    streams(
        "multiget_slice",
        multiget_slice_args::new,
        multiget_slice_result::new,
        right(READ),
        reads::multigetSlice);
    returns(
        "get_count",
        get_count_args::new,
        get_count_result::new,
        right(READ),
        (session, args, result) -> result.setSuccess(reads.getCount(session, args)));
    returns(
        "multiget_count",
        multiget_count_args::new,
        multiget_count_result::new,
        right(READ),
        (session, args, result) -> result.setSuccess(reads.multigetCount(session, args)));
    streams(
        "get_range_slices",
        get_range_slices_args::new,
        get_range_slices_result::new,
        right(READ),
        scans::getRangeSlices);
    streams(
        "get_paged_slice",
        get_paged_slice_args::new,
        get_paged_slice_result::new,
        right(READ),
        scans::getPagedSlice);
    streams(
        "get_indexed_slices",
        get_indexed_slices_args::new,
        get_indexed_slices_result::new,
        right(READ),
        scans::getIndexedSlices);
  }

  void addWrites(WriteCalls calls) {
    does("insert", insert_args::new, insert_result::new, right(WRITE), calls::insert);
    does("add", add_args::new, add_result::new, right(WRITE), calls::add);
    does("remove", remove_args::new, remove_result::new, right(WRITE), calls::remove);
    does(
        "remove_counter",
        remove_counter_args::new,
        remove_counter_result::new,
        right(WRITE),
        calls::removeCounter);
    does(
        "batch_mutate",
        batch_mutate_args::new,
        batch_mutate_result::new,
        right(WRITE),
        calls::batchMutate);
    does(
        "atomic_batch_mutate",
        atomic_batch_mutate_args::new,
        atomic_batch_mutate_result::new,
        right(WRITE),
        calls::atomicBatchMutate);
    does("truncate", truncate_args::new, truncate_result::new, right(WRITE), calls::truncate);
    returns(
        "cas",
        cas_args::new,
        cas_result::new,
        right(READ, WRITE),
        (session, args, result) -> result.setSuccess(calls.cas(session, args)));
  }

  void addCluster(ClusterCalls calls) {
    returns(
        "describe_cluster_name",
        describe_cluster_name_args::new,
        describe_cluster_name_result::new,
        nothing(),
        (session, args, result) -> result.setSuccess(calls.name()));
    returns(
        "describe_version",
        describe_version_args::new,
        describe_version_result::new,
        nothing(),
        (session, args, result) -> result.setSuccess(cassandraConstants.VERSION));
    returns(
        "describe_partitioner",
        describe_partitioner_args::new,
        describe_partitioner_result::new,
        nothing(),
        (session, args, result) -> result.setSuccess(calls.partitioner()));
    returns(
        "describe_snitch",
        describe_snitch_args::new,
        describe_snitch_result::new,
        nothing(),
        (session, args, result) -> result.setSuccess(ClusterCalls.SNITCH));
    returns(
        "describe_schema_versions",
        describe_schema_versions_args::new,
        describe_schema_versions_result::new,
        anyUser(),
        (session, args, result) -> result.setSuccess(calls.schemaVersions(session)));
    returns(
        "describe_token_map",
        describe_token_map_args::new,
        describe_token_map_result::new,
        anyUser(),
        (session, args, result) -> result.setSuccess(calls.tokenMap(session)));
    returns(
        "describe_ring",
        describe_ring_args::new,
        describe_ring_result::new,
        anyRightOn(args -> args.keyspace),
        (session, args, result) -> result.setSuccess(calls.ring(session, args.keyspace)));
    returns(
        "describe_local_ring",
        describe_local_ring_args::new,
        describe_local_ring_result::new,
        anyRightOn(args -> args.keyspace),
        (session, args, result) -> result.setSuccess(calls.ring(session, args.keyspace)));
    returns(
        "describe_splits",
        describe_splits_args::new,
        describe_splits_result::new,
        right(READ),
        (session, args, result) -> result.setSuccess(calls.splitTokens(session, args)));
    returns(
        "describe_splits_ex",
        describe_splits_ex_args::new,
        describe_splits_ex_result::new,
        right(READ),
        (session, args, result) -> result.setSuccess(calls.splits(session, args)));
  }

  void addSchema(SchemaCalls calls) {
    returns(
        "describe_keyspaces",
        describe_keyspaces_args::new,
        describe_keyspaces_result::new,
        anyUser(),
        (session, args, result) -> result.setSuccess(calls.describeKeyspaces(session)));
    returns(
        "describe_keyspace",
        describe_keyspace_args::new,
        describe_keyspace_result::new,
        anyRightOn(args -> args.keyspace),
        (session, args, result) -> result.setSuccess(calls.describeKeyspace(args.keyspace)));
    returns(
        "system_add_keyspace",
        system_add_keyspace_args::new,
        system_add_keyspace_result::new,
        rightOn(SCHEMA, args -> args.ks_def.name),
        (session, args, result) -> result.setSuccess(calls.addKeyspace(args.ks_def)));
    returns(
        "system_update_keyspace",
        system_update_keyspace_args::new,
        system_update_keyspace_result::new,
        rightOn(SCHEMA, args -> args.ks_def.name),
        (session, args, result) -> result.setSuccess(calls.updateKeyspace(args.ks_def)));
    returns(
        "system_drop_keyspace",
        system_drop_keyspace_args::new,
        system_drop_keyspace_result::new,
        rightOn(SCHEMA, args -> args.keyspace),
        (session, args, result) -> result.setSuccess(calls.dropKeyspace(args.keyspace)));
    returns(
        "system_add_column_family",
        system_add_column_family_args::new,
        system_add_column_family_result::new,
        rightOn(SCHEMA, args -> args.cf_def.keyspace),
        (session, args, result) -> result.setSuccess(calls.addFamily(session, args.cf_def)));
    returns(
        "system_update_column_family",
        system_update_column_family_args::new,
        system_update_column_family_result::new,
        rightOn(SCHEMA, args -> args.cf_def.keyspace),
        (session, args, result) -> result.setSuccess(calls.updateFamily(args.cf_def)));
    returns(
        "system_drop_column_family",
        system_drop_column_family_args::new,
        system_drop_column_family_result::new,
        right(SCHEMA),
        (session, args, result) ->
            result.setSuccess(calls.dropFamily(session, args.column_family)));
  }

  /** Which rights a statement needs depends on its text, so the engine checks them. */
  void addCql(CqlCalls calls) {
    streams(
        "execute_cql3_query",
        execute_cql3_query_args::new,
        execute_cql3_query_result::new,
        anyUser(),
        calls::execute);
    returns(
        "prepare_cql3_query",
        prepare_cql3_query_args::new,
        prepare_cql3_query_result::new,
        anyUser(),
        (session, args, result) -> result.setSuccess(calls.prepare(session, args)));
    streams(
        "execute_prepared_cql3_query",
        execute_prepared_cql3_query_args::new,
        execute_prepared_cql3_query_result::new,
        anyUser(),
        calls::executePrepared);
    does(
        "execute_cql_query",
        execute_cql_query_args::new,
        execute_cql_query_result::new,
        anyUser(),
        Methods::refuseCql2);
    does(
        "prepare_cql_query",
        prepare_cql_query_args::new,
        prepare_cql_query_result::new,
        anyUser(),
        Methods::refuseCql2);
    does(
        "execute_prepared_cql_query",
        execute_prepared_cql_query_args::new,
        execute_prepared_cql_query_result::new,
        anyUser(),
        Methods::refuseCql2);
  }

  private static void refuseCql2(Session session, Object args) {
    throw invalid("CQL2 has been removed in Cassandra 2.2. Please use CQL3 instead");
  }

  private <A extends TBase<?, ?>> void streams(
      String name,
      Supplier<A> arguments,
      Supplier<? extends TBase<?, ?>> result,
      Need<A> need,
      Method.Handler<A> handler) {
    byName.put(name, new Method<>(name, arguments, result, need, handler));
  }

  private <A extends TBase<?, ?>, R extends TBase<?, ?>> void returns(
      String name, Supplier<A> arguments, Supplier<R> result, Need<A> need, Filler<A, R> filler) {
    streams(
        name,
        arguments,
        result,
        need,
        (session, args, reply) -> reply.write(filler.fill(session, args, result.get())));
  }

  private <A extends TBase<?, ?>> void does(
      String name,
      Supplier<A> arguments,
      Supplier<? extends TBase<?, ?>> result,
      Need<A> need,
      Action<A> action) {
    streams(
        name,
        arguments,
        result,
        need,
        (session, args, reply) -> {
          action.run(session, args);
          reply.write(result.get());
        });
  }

  @FunctionalInterface
  private interface Filler<A, R> {
    R fill(Session session, A args, R result) throws TException;
  }

  @FunctionalInterface
  private interface Action<A> {
    void run(Session session, A args) throws TException;
  }
}
