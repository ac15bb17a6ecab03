package dev.heirloom.thriftapi;

import org.apache.thrift.TBase;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/** One method of the API. */
record Method<A extends TBase<A, ?>>(
    Signature<A> signature, AccessRule<A> access, Handler<A> handler) {

  /** Carries out a call, and writes its result. The arguments share the request's memory. */
  @FunctionalInterface
  interface Handler<A> {
    void answer(ThriftSession session, A arguments, Reply reply) throws TException;
  }

  String name() {
    return signature.name();
  }

  void call(ThriftSession session, Request request, Reply reply, @Nullable Trace trace)
      throws TException {
    if (access.login()) {
      session.requireLogin();
    }
    A received = request.read(signature.newArguments());
    if (trace != null) {
      trace.step("read the request");
    }
    access.rights().accept(session, received);
    if (trace != null) {
      trace.step("checked rights");
    }
    handler.answer(session, received, reply);
    if (trace != null) {
      trace.step("carried it out and wrote an answer of " + reply.size() + " bytes");
    }
  }
}
