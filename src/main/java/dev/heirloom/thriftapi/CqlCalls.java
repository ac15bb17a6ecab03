package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.QueryOptions;
import dev.heirloom.cql.Result;
import dev.heirloom.model.Consistency;
import dev.heirloom.server.Limits;
import dev.heirloom.server.StatementCache;
import dev.heirloom.store.Topology;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql3_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql3_query_args;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionForm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.InflaterInputStream;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** The three CQL3 methods. */
final class CqlCalls {
  private final QueryEngine engine;
  private final Limits limits;
  private final boolean asCassandra22;
  private final CollectionForm form;

  /** Thrift's ids have only 32 bits. */
  private final StatementCache<Integer, QueryEngine.Prepared> prepared =
      new StatementCache<>((digest, taken) -> digest.hashCode() + taken);

  CqlCalls(QueryEngine engine, Limits limits, Topology.CassandraRelease release) {
    this.engine = engine;
    this.limits = limits;
    this.asCassandra22 = release == Topology.CassandraRelease.V2_2;
    this.form = asCassandra22 ? CollectionForm.BITS_16 : CollectionForm.BITS_32;
  }

  void execute(ThriftSession session, execute_cql3_query_args args, Reply reply) throws TException {
    execute(
        session, text(args.query, args.compression), CallArguments.level(args.consistency), reply);
  }

  void execute(ThriftSession session, String text, Consistency level, Reply reply)
      throws TException {
    QueryOptions options = QueryOptions.at(level, asCassandra22);
    answer(session, engine.execute(text, session.caller(), Arguments.NONE, options), reply);
  }

  CqlPreparedResult prepare(ThriftSession session, prepare_cql3_query_args args) {
    return prepare(session, text(args.query, args.compression));
  }

  CqlPreparedResult prepare(ThriftSession session, String text) {
    QueryEngine.Prepared statement = engine.prepare(text, session.caller());
    List<Result.Column> variables = statement.variables();
    return new CqlPreparedResult(
            prepared.add(text, session.caller().keyspace(), statement), variables.size())
        .setVariable_names(variables.stream().map(Result.Column::name).toList())
        .setVariable_types(
            variables.stream().map(each -> CqlResults.typeName(each.type())).toList());
  }

  void executePrepared(ThriftSession session, execute_prepared_cql3_query_args args, Reply reply)
      throws TException {
    executePrepared(
        session, args.itemId, args.values, CallArguments.level(args.consistency), reply);
  }

  void executePrepared(
      ThriftSession session, int id, List<ByteBuffer> sent, Consistency level, Reply reply)
      throws TException {
    QueryEngine.Prepared statement = prepared.find(id);
    if (statement == null) {
      throw invalid(
          "Prepared query with ID %d not found (either the query was not prepared on this host, or it has been evicted from the cache)"
              .formatted(id));
    }
    List<@Nullable Bytes> values = new ArrayList<>();
    sent.forEach(value -> values.add(Bytes.wrap(value)));
    Arguments arguments = Arguments.of(values).map(statement.variables(), form::read);
    QueryOptions options = QueryOptions.at(level, asCassandra22);
    answer(session, statement.execute(arguments, session.permissions(), options), reply);
  }

  String text(ByteBuffer query, @Nullable Compression compression) {
    if (compression == null) {
      throw invalid("Unknown compression");
    }
    try {
      ByteBuffer plain = compression == Compression.GZIP ? inflate(Bytes.wrap(query)) : query;
      return StandardCharsets.UTF_8.newDecoder().decode(plain.duplicate()).toString();
    } catch (CharacterCodingException e) {
      throw invalid("The statement is not valid UTF-8");
    } catch (IOException e) {
      throw invalid("Error deflating query string: " + e.getMessage());
    }
  }

  /**
   * What the API calls GZIP is zlib to Cassandra. Clients that take it at its word are served too.
   */
  private ByteBuffer inflate(Bytes compressed) throws IOException {
    InputStream raw = new ByteArrayInputStream(compressed.toArray());
    boolean isGzip = compressed.startsWith(Bytes.ofHex("1f8b"));
    try (InputStream in = isGzip ? new GZIPInputStream(raw) : new InflaterInputStream(raw)) {
      byte[] plain = in.readNBytes(limits.frameBytes());
      if (in.read() >= 0) {
        throw invalid(
            "A statement may have at most " + limits.frameBytes() + " bytes once inflated");
      }
      return ByteBuffer.wrap(plain);
    }
  }

  private void answer(ThriftSession session, Result result, Reply reply) throws TException {
    if (result instanceof Result.KeyspaceChanged changed) {
      session.useKeyspace(changed.keyspace());
    }
    CqlResults.write(result, form, reply);
  }
}
