package dev.heirloom.server;

import org.jspecify.annotations.Nullable;

/** Hears of every call that ends, on the thread that made it. */
@FunctionalInterface
public interface CallObserver {
  CallObserver NONE = (method, nanos, error) -> {};

  /**
   * Notes one call.
   *
   * @param method one of the API's own names, never text from a client
   * @param error the simple name of the Thrift exception that was answered, if any
   */
  void called(String method, long nanos, @Nullable String error);

  default CallObserver andThen(CallObserver next) {
    return (method, nanos, error) -> {
      called(method, nanos, error);
      next.called(method, nanos, error);
    };
  }
}
