package dev.heirloom.thriftapi;

import static dev.heirloom.model.Permissions.Right.READ;
import static dev.heirloom.model.Permissions.Right.SCHEMA;
import static dev.heirloom.model.Permissions.Right.WRITE;
import static dev.heirloom.thriftapi.AccessRule.anyRightOn;
import static dev.heirloom.thriftapi.AccessRule.anyUser;
import static dev.heirloom.thriftapi.AccessRule.nothing;
import static dev.heirloom.thriftapi.AccessRule.right;
import static dev.heirloom.thriftapi.AccessRule.rightOn;

import dev.heirloom.thrift.Cassandra.add_args;
import dev.heirloom.thrift.Cassandra.atomic_batch_mutate_args;
import dev.heirloom.thrift.Cassandra.batch_mutate_args;
import dev.heirloom.thrift.Cassandra.cas_args;
import dev.heirloom.thrift.Cassandra.describe_cluster_name_args;
import dev.heirloom.thrift.Cassandra.describe_keyspace_args;
import dev.heirloom.thrift.Cassandra.describe_keyspaces_args;
import dev.heirloom.thrift.Cassandra.describe_local_ring_args;
import dev.heirloom.thrift.Cassandra.describe_partitioner_args;
import dev.heirloom.thrift.Cassandra.describe_ring_args;
import dev.heirloom.thrift.Cassandra.describe_schema_versions_args;
import dev.heirloom.thrift.Cassandra.describe_snitch_args;
import dev.heirloom.thrift.Cassandra.describe_splits_args;
import dev.heirloom.thrift.Cassandra.describe_splits_ex_args;
import dev.heirloom.thrift.Cassandra.describe_token_map_args;
import dev.heirloom.thrift.Cassandra.describe_version_args;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_cql_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql_query_args;
import dev.heirloom.thrift.Cassandra.get_args;
import dev.heirloom.thrift.Cassandra.get_count_args;
import dev.heirloom.thrift.Cassandra.get_indexed_slices_args;
import dev.heirloom.thrift.Cassandra.get_multi_slice_args;
import dev.heirloom.thrift.Cassandra.get_paged_slice_args;
import dev.heirloom.thrift.Cassandra.get_range_slices_args;
import dev.heirloom.thrift.Cassandra.get_slice_args;
import dev.heirloom.thrift.Cassandra.insert_args;
import dev.heirloom.thrift.Cassandra.login_args;
import dev.heirloom.thrift.Cassandra.multiget_count_args;
import dev.heirloom.thrift.Cassandra.multiget_slice_args;
import dev.heirloom.thrift.Cassandra.prepare_cql3_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql_query_args;
import dev.heirloom.thrift.Cassandra.remove_args;
import dev.heirloom.thrift.Cassandra.remove_counter_args;
import dev.heirloom.thrift.Cassandra.set_cql_version_args;
import dev.heirloom.thrift.Cassandra.set_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_add_column_family_args;
import dev.heirloom.thrift.Cassandra.system_add_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_drop_column_family_args;
import dev.heirloom.thrift.Cassandra.system_drop_keyspace_args;
import dev.heirloom.thrift.Cassandra.system_update_column_family_args;
import dev.heirloom.thrift.Cassandra.system_update_keyspace_args;
import dev.heirloom.thrift.Cassandra.trace_next_query_args;
import dev.heirloom.thrift.Cassandra.truncate_args;
import dev.heirloom.thrift.cassandraConstants;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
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
    does(login_args.class, nothing(), calls::login);
    does(set_keyspace_args.class, nothing(), calls::setKeyspace);
    does(set_cql_version_args.class, nothing(), (session, args) -> session.chooseCql(args.version));
    returns(trace_next_query_args.class, anyUser(), calls::traceNextQuery);
  }

  void addReads(ReadCalls reads, ScanCalls scans) {
    streams(get_args.class, right(READ), reads::get);
    streams(get_slice_args.class, right(READ), reads::getSlice);
    streams(get_multi_slice_args.class, right(READ), reads::getMultiSlice);
    streams(multiget_slice_args.class, right(READ), reads::multigetSlice);
    returns(get_count_args.class, right(READ), reads::getCount);
    returns(multiget_count_args.class, right(READ), reads::multigetCount);
    streams(get_range_slices_args.class, right(READ), scans::getRangeSlices);
    streams(get_paged_slice_args.class, right(READ), scans::getPagedSlice);
    streams(get_indexed_slices_args.class, right(READ), scans::getIndexedSlices);
  }

  void addWrites(WriteCalls calls) {
    does(insert_args.class, right(WRITE), calls::insert);
    does(add_args.class, right(WRITE), calls::add);
    does(remove_args.class, right(WRITE), calls::remove);
    does(remove_counter_args.class, right(WRITE), calls::removeCounter);
    does(batch_mutate_args.class, right(WRITE), calls::batchMutate);
    does(atomic_batch_mutate_args.class, right(WRITE), calls::atomicBatchMutate);
    does(truncate_args.class, right(WRITE), calls::truncate);
    returns(cas_args.class, right(READ, WRITE), calls::cas);
  }

  void addCluster(ClusterCalls calls) {
    tells(describe_cluster_name_args.class, calls.topology().settings().clusterName());
    tells(describe_version_args.class, cassandraConstants.VERSION);
    tells(describe_partitioner_args.class, calls.topology().partitioner().className());
    tells(describe_snitch_args.class, ClusterCalls.SNITCH);
    returns(describe_schema_versions_args.class, anyUser(), calls::schemaVersions);
    returns(describe_token_map_args.class, anyUser(), calls::tokenMap);
    returns(describe_ring_args.class, anyRightOn(args -> args.keyspace), calls::ring);
    returns(describe_local_ring_args.class, anyRightOn(args -> args.keyspace), calls::localRing);
    returns(describe_splits_args.class, right(READ), calls::splitTokens);
    returns(describe_splits_ex_args.class, right(READ), calls::splits);
  }

  void addSchema(SchemaCalls calls) {
    returns(describe_keyspaces_args.class, anyUser(), calls::describeKeyspaces);
    returns(
        describe_keyspace_args.class, anyRightOn(args -> args.keyspace), calls::describeKeyspace);
    defines(system_add_keyspace_args.class, args -> args.ks_def.name, calls::addKeyspace);
    defines(system_update_keyspace_args.class, args -> args.ks_def.name, calls::updateKeyspace);
    defines(system_drop_keyspace_args.class, args -> args.keyspace, calls::dropKeyspace);
    defines(system_add_column_family_args.class, args -> args.cf_def.keyspace, calls::addFamily);
    defines(
        system_update_column_family_args.class, args -> args.cf_def.keyspace, calls::updateFamily);
    returns(system_drop_column_family_args.class, right(SCHEMA), calls::dropFamily);
  }

  /** Which rights a statement needs depends on its text, so the engine checks them. */
  void addCql(CqlCalls calls, SessionCalls sessions) {
    streams(
        execute_cql3_query_args.class,
        anyUser(),
        (session, args, reply) -> {
          if (!sessions.answersItself(session, args.query, reply)) {
            calls.execute(session, args, reply);
          }
        });
    returns(prepare_cql3_query_args.class, anyUser(), calls::prepare);
    streams(execute_prepared_cql3_query_args.class, anyUser(), calls::executePrepared);
  }

  void addCql2(Cql2Calls calls) {
    streams(execute_cql_query_args.class, anyUser(), calls::execute);
    returns(prepare_cql_query_args.class, anyUser(), calls::prepare);
    streams(execute_prepared_cql_query_args.class, anyUser(), calls::executePrepared);
  }

  /** Adds a method that writes its own answer, as the store yields it. */
  private <A extends TBase<A, ?>> void streams(
      Class<A> arguments, AccessRule<A> access, Method.Handler<A> handler) {
    add(new Signature<>(arguments), access, handler);
  }

  /** Adds a method that returns a value of the type in the IDL. */
  private <A extends TBase<A, ?>> void returns(
      Class<A> arguments, AccessRule<A> access, Producer<A> producer) {
    Signature<A> signature = new Signature<>(arguments);
    add(
        signature,
        access,
        (session, args, reply) ->
            reply.write(signature.returning(producer.produce(session, args))));
  }

  /** Adds a method that anyone may call, and whose answer never changes. */
  private <A extends TBase<A, ?>> void tells(Class<A> arguments, String fact) {
    returns(arguments, nothing(), (session, args) -> fact);
  }

  /** Adds a method that needs the right to change the schema of the keyspace that it names. */
  private <A extends TBase<A, ?>> void defines(
      Class<A> arguments, Function<A, String> keyspace, Producer<A> producer) {
    returns(arguments, rightOn(SCHEMA, keyspace), producer);
  }

  /** Adds a method that returns nothing. */
  private <A extends TBase<A, ?>> void does(
      Class<A> arguments, AccessRule<A> access, Action<A> action) {
    streams(
        arguments,
        access,
        (session, args, reply) -> {
          action.run(session, args);
          reply.beginResult().writeFieldStop();
        });
  }

  private <A extends TBase<A, ?>> void add(
      Signature<A> signature, AccessRule<A> access, Method.Handler<A> handler) {
    byName.put(signature.name(), new Method<>(signature, access, handler));
  }

  @FunctionalInterface
  private interface Producer<A> {
    Object produce(ThriftSession session, A args) throws TException;
  }

  @FunctionalInterface
  private interface Action<A> {
    void run(ThriftSession session, A args) throws TException;
  }
}
