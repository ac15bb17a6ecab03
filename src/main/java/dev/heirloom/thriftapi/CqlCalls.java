package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.Result;
import dev.heirloom.server.Limits;
import dev.heirloom.thrift.Cassandra.execute_cql3_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql3_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql3_query_args;
import dev.heirloom.thrift.Compression;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.type.Bytes;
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
  private final PreparedStatements prepared = new PreparedStatements();

  CqlCalls(QueryEngine engine, Limits limits) {
    this.engine = engine;
    this.limits = limits;
  }

  void execute(ThriftSession session, execute_cql3_query_args args, Reply reply) throws TException {
    String text = text(args.query, args.compression);
    answer(
        session,
        engine.execute(text, session.caller(), CallArguments.level(args.consistency)),
        reply);
  }

  CqlPreparedResult prepare(ThriftSession session, prepare_cql3_query_args args) {
    String text = text(args.query, args.compression);
    QueryEngine.Prepared statement = engine.prepare(text, session.caller());
    List<Result.Column> variables = statement.variables();
    return new CqlPreparedResult(
            prepared.add(text, session.caller().keyspace(), statement), variables.size())
        .setVariable_names(variables.stream().map(Result.Column::name).toList())
        .setVariable_types(variables.stream().map(each -> each.type().toString()).toList());
  }

  void executePrepared(ThriftSession session, execute_prepared_cql3_query_args args, Reply reply)
      throws TException {
    List<@Nullable Bytes> values = new ArrayList<>();
    args.values.forEach(value -> values.add(Bytes.wrap(value)));
    QueryEngine.Prepared statement = prepared.get(args.itemId);
    answer(
        session,
        statement.execute(values, session.permissions(), CallArguments.level(args.consistency)),
        reply);
  }

  private String text(ByteBuffer query, @Nullable Compression compression) {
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

  private static void answer(ThriftSession session, Result result, Reply reply) throws TException {
    if (result instanceof Result.KeyspaceChanged changed) {
      session.useKeyspace(changed.keyspace());
    }
    CqlResults.write(result, reply);
  }
}
