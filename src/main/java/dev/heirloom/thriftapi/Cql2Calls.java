package dev.heirloom.thriftapi;

import static dev.heirloom.model.RequestException.invalid;

import dev.heirloom.cql2.Cql2Call;
import dev.heirloom.cql2.Cql2Parser;
import dev.heirloom.cql2.Cql2Statement;
import dev.heirloom.cql2.Cql2Statement.Answer;
import dev.heirloom.server.Services;
import dev.heirloom.server.StatementCache;
import dev.heirloom.thrift.Cassandra.execute_cql_query_args;
import dev.heirloom.thrift.Cassandra.execute_prepared_cql_query_args;
import dev.heirloom.thrift.Cassandra.prepare_cql_query_args;
import dev.heirloom.thrift.CqlPreparedResult;
import dev.heirloom.type.Bytes;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.thrift.TException;

/**
 * The three older CQL methods. They take CQL 2, unless the client has asked for version 3, as it
 * had to on Cassandra 1.1.
 */
final class Cql2Calls {
  private final Services services;
  private final CqlCalls cql3;
  private final StatementCache<Integer, Prepared> prepared =
      new StatementCache<>((digest, taken) -> digest.hashCode() + taken);

  private interface Prepared {
    void run(ThriftSession session, List<ByteBuffer> values, Reply reply) throws TException;
  }

  Cql2Calls(Services services, CqlCalls cql3) {
    this.services = services;
    this.cql3 = cql3;
  }

  void execute(ThriftSession session, execute_cql_query_args args, Reply reply) throws TException {
    String text = cql3.text(args.query, args.compression);
    if (session.wantsCql3()) {
      LevelledStatement statement = LevelledStatement.of(text);
      cql3.execute(session, statement.text(), statement.level(), reply);
    } else {
      run(Cql2Parser.parse(text), session, List.of(), reply);
    }
  }

  CqlPreparedResult prepare(ThriftSession session, prepare_cql_query_args args) {
    String text = cql3.text(args.query, args.compression);
    if (!session.wantsCql3()) {
      Cql2Parser.Parsed parsed = Cql2Parser.parse(text);
      return new CqlPreparedResult(
          prepared.add(text, null, (caller, values, reply) -> run(parsed, caller, values, reply)),
          parsed.markers());
    }
    LevelledStatement statement = LevelledStatement.of(text);
    CqlPreparedResult result = cql3.prepare(session, statement.text());
    int id = result.itemId;
    Prepared atItsLevel =
        (caller, values, reply) ->
            cql3.executePrepared(caller, id, values, statement.level(), reply);
    // The inner id follows from the keyspace, and keeps this apart from the same text in CQL 2.
    return result.setItemId(prepared.add(text, Integer.toString(id), atItsLevel));
  }

  void executePrepared(ThriftSession session, execute_prepared_cql_query_args args, Reply reply)
      throws TException {
    Prepared statement = prepared.find(args.itemId);
    if (statement == null) {
      throw invalid("Prepared query with ID " + args.itemId + " not found");
    }
    statement.run(session, args.values, reply);
  }

  private void run(
      Cql2Parser.Parsed statement, ThriftSession session, List<ByteBuffer> values, Reply reply)
      throws TException {
    Answer answer =
        statement.run(
            new Cql2Call(
                services.store(),
                services.clock(),
                session.caller().keyspace(),
                session.permissions(),
                values.stream().map(Bytes::wrap).toList()));
    if (answer instanceof Cql2Statement.Used used) {
      session.useKeyspace(used.keyspace());
    }
    Cql2Results.write(answer, reply);
  }
}
