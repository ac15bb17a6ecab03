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
    returns(
        trace_next_query_args.class, anyUser(), (session, args) -> calls.traceNextQuery(session));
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
    returns(
        describe_cluster_name_args.class,
        nothing(),
        (session, args) -> calls.topology().clusterName());
    returns(describe_version_args.class, nothing(), (session, args) -> cassandraConstants.VERSION);
    returns(
        describe_partitioner_args.class,
        nothing(),
        (session, args) -> calls.topology().partitioner().className());
    returns(describe_snitch_args.class, nothing(), (session, args) -> ClusterCalls.SNITCH);
    returns(
        describe_schema_versions_args.class,
        anyUser(),
        (session, args) -> calls.schemaVersions(session));
    returns(describe_token_map_args.class, anyUser(), (session, args) -> calls.tokenMap(session));
    returns(
        describe_ring_args.class,
        anyRightOn(args -> args.keyspace),
        (session, args) -> calls.ring(session, args.keyspace));
    returns(
        describe_local_ring_args.class,
        anyRightOn(args -> args.keyspace),
        (session, args) -> calls.ring(session, args.keyspace));
    returns(describe_splits_args.class, right(READ), calls::splitTokens);
    returns(describe_splits_ex_args.class, right(READ), calls::splits);
  }

  void addSchema(SchemaCalls calls) {
    returns(
        describe_keyspaces_args.class,
        anyUser(),
        (session, args) -> calls.describeKeyspaces(session));
    returns(
        describe_keyspace_args.class,
        anyRightOn(args -> args.keyspace),
        (session, args) -> calls.describeKeyspace(args.keyspace));
    returns(
        system_add_keyspace_args.class,
        rightOn(SCHEMA, args -> args.ks_def.name),
        (session, args) -> calls.addKeyspace(args.ks_def));
    returns(
        system_update_keyspace_args.class,
        rightOn(SCHEMA, args -> args.ks_def.name),
        (session, args) -> calls.updateKeyspace(args.ks_def));
    returns(
        system_drop_keyspace_args.class,
        rightOn(SCHEMA, args -> args.keyspace),
        (session, args) -> calls.dropKeyspace(args.keyspace));
    returns(
        system_add_column_family_args.class,
        rightOn(SCHEMA, args -> args.cf_def.keyspace),
        (session, args) -> calls.addFamily(session, args.cf_def));
    returns(
        system_update_column_family_args.class,
        rightOn(SCHEMA, args -> args.cf_def.keyspace),
        (session, args) -> calls.updateFamily(args.cf_def));
    returns(
        system_drop_column_family_args.class,
        right(SCHEMA),
        (session, args) -> calls.dropFamily(session, args.column_family));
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
    add(new Method<>(new Signature<>(arguments), access, handler));
  }

  /** Adds a method that returns a value of the type in the IDL. */
  private <A extends TBase<A, ?>> void returns(
      Class<A> arguments, AccessRule<A> access, Producer<A> producer) {
    Signature<A> signature = new Signature<>(arguments);
    add(
        new Method<>(
            signature,
            access,
            (session, args, reply) ->
                reply.write(signature.returning(producer.produce(session, args)))));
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

  private void add(Method<?> method) {
    byName.put(method.name(), method);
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
