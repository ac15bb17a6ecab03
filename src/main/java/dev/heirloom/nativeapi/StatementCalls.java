package dev.heirloom.nativeapi;

import dev.heirloom.cql.Arguments;
import dev.heirloom.cql.QueryEngine;
import dev.heirloom.cql.Result;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.server.StatementCache;
import dev.heirloom.type.ByteSink;
import dev.heirloom.type.Bytes;
import dev.heirloom.type.CollectionForm;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The four requests that carry CQL, for all connections. */
final class StatementCalls {
  /** Above a read or write of the embedded store, and below a round trip to a cluster. */
  private static final long QUICK_NANOS = Duration.ofMillis(1).toNanos() / 10;

  private static final Pattern SELECT = Pattern.compile("\\s*select\\b", Pattern.CASE_INSENSITIVE);

  private final QueryEngine engine;
  private final StatementCache<Bytes, Known> prepared =
      new StatementCache<>(
          (digest, taken) ->
              new ByteSink(2 * Long.BYTES)
                  .putLong(digest.getMostSignificantBits())
                  .putLong(digest.getLeastSignificantBits() + taken)
                  .view());

  /** A prepared statement, and what its last run showed. */
  private static final class Known {
    private final QueryEngine.Prepared statement;
    private volatile boolean wasQuick;
    private volatile @Nullable ColumnSpecs lastSpecs;

    Known(QueryEngine.Prepared statement) {
      this.statement = statement;
    }

    ColumnSpecs specs(List<Result.Column> columns, int version) {
      ColumnSpecs specs = lastSpecs;
      if (specs == null || specs.version() != version || !specs.columns().equals(columns)) {
        specs = ColumnSpecs.of(columns, version);
        lastSpecs = specs;
      }
      return specs;
    }
  }

  StatementCalls(QueryEngine engine) {
    this.engine = engine;
  }

  /** Whether the request is likely to take less time than waking another thread for it is worth. */
  boolean isQuick(NativeRequest request) {
    Known known =
        request instanceof NativeRequest.Execute execute ? prepared.find(execute.id()) : null;
    return known != null && known.wasQuick;
  }

  void answer(NativeRequest request, NativeSession session, Response out) {
    if (request instanceof NativeRequest.Execute execute) {
      execute(execute, session, out);
    } else if (request instanceof NativeRequest.Query query) {
      write(query(query, session.caller(), out.version()), ColumnSpecs::of, session, out);
    } else if (request instanceof NativeRequest.RunBatch batch) {
      ResultWriter.write(batch(batch, session.caller(), out.version()), ColumnSpecs::of, out);
    } else {
      String text = ((NativeRequest.Prepare) request).text();
      QueryEngine.Caller caller = session.caller();
      QueryEngine.Prepared statement = engine.prepare(text, caller);
      Bytes id = prepared.add(text, caller.keyspace(), new Known(statement));
      ResultWriter.writePrepared(id, statement, out);
    }
  }

  /** The error that tells a driver enough about this request to decide on a retry. */
  NativeError errorFor(RequestException refusal, @Nullable NativeRequest request) {
    if (request instanceof NativeRequest.Execute execute) {
      Known known = prepared.find(execute.id());
      boolean isRead = known != null && !known.statement.resultColumns().isEmpty();
      return NativeError.of(refusal, execute.options().consistency(), isRead);
    } else if (request instanceof NativeRequest.Query query) {
      boolean isRead = SELECT.matcher(query.text()).lookingAt();
      return NativeError.of(refusal, query.options().consistency(), isRead);
    } else if (request instanceof NativeRequest.RunBatch batch) {
      return NativeError.of(refusal, batch.options().consistency(), false);
    }
    return NativeError.of(refusal, Consistency.ONE, true);
  }

  private void execute(NativeRequest.Execute request, NativeSession session, Response out) {
    Known known = find(request.id());
    long start = System.nanoTime();
    try {
      Arguments arguments = inOurForm(request.arguments(), known.statement, out.version());
      Result result =
          known.statement.execute(arguments, session.caller().permissions(), request.options());
      write(result, known::specs, session, out);
    } finally {
      known.wasQuick = System.nanoTime() - start < QUICK_NANOS;
    }
  }

  private Result query(NativeRequest.Query request, QueryEngine.Caller caller, int version) {
    if (version > 2 || request.arguments().values().isEmpty()) {
      return engine.execute(request.text(), caller, request.arguments(), request.options());
    }
    QueryEngine.Prepared statement = engine.prepare(request.text(), caller);
    return statement.execute(
        inOurForm(request.arguments(), statement, version),
        caller.permissions(),
        request.options());
  }

  private Result batch(NativeRequest.RunBatch request, QueryEngine.Caller caller, int version) {
    Map<String, QueryEngine.Prepared> byText = new HashMap<>();
    List<QueryEngine.Bound> statements = new ArrayList<>();
    for (NativeRequest.Part part : request.parts()) {
      QueryEngine.Prepared statement =
          part.text() == null
              ? find(part.id()).statement
              : byText.computeIfAbsent(part.text(), text -> engine.prepare(text, caller));
      statements.add(
          new QueryEngine.Bound(statement, inOurForm(part.arguments(), statement, version)));
    }
    return engine.executeBatch(request.kind(), statements, caller.permissions(), request.options());
  }

  private Known find(Bytes id) {
    Known known = prepared.find(id);
    if (known == null || known.statement.isStale()) {
      throw NativeError.unprepared(id);
    }
    return known;
  }

  private static Arguments inOurForm(Arguments sent, QueryEngine.Prepared statement, int version) {
    return version > 2 ? sent : sent.map(statement.variables(), CollectionForm.BITS_16::read);
  }

  private static void write(
      Result result,
      BiFunction<List<Result.Column>, Integer, ColumnSpecs> specs,
      NativeSession session,
      Response out) {
    if (result instanceof Result.KeyspaceChanged changed) {
      session.useKeyspace(changed.keyspace());
    }
    ResultWriter.write(result, specs, out);
  }
}
