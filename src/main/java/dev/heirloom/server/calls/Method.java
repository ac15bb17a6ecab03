package dev.heirloom.server.calls;

import java.util.function.Supplier;
import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * One method of the API.
 *
 * @param arguments makes its generated struct of arguments
 * @param result makes its generated result, whose fields tell which exceptions it declares
 */
record Method<A extends TBase<?, ?>>(
    String name,
    Supplier<A> arguments,
    Supplier<? extends TBase<?, ?>> result,
    Need<A> need,
    Handler<A> handler) {

  /** Carries out a call, and writes its result. The arguments share the request's memory. */
  @FunctionalInterface
  interface Handler<A> {
    void answer(Session session, A arguments, Reply reply) throws TException;
  }

  void call(Session session, Request request, Reply reply, @Nullable Trace trace)
      throws TException {
    if (need.login()) {
      session.requireLogin();
    }
    A received = request.read(arguments.get());
    if (trace != null) {
      trace.step("read a request of " + request.size() + " bytes");
    }
    need.rights().accept(session, received);
    if (trace != null) {
      trace.step("checked rights");
    }
    handler.answer(session, received, reply);
    if (trace != null) {
      trace.step("carried it out and wrote an answer of " + reply.size() + " bytes");
    }
  }
}
