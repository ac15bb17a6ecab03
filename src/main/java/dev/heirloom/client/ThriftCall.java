package dev.heirloom.client;

import dev.heirloom.thrift.Cassandra;
import org.apache.thrift.TException;
import org.jspecify.annotations.Nullable;

/**
 * A direct use of the Thrift API, for what the typed client does not cover.
 *
 * @param <T> the answer
 */
@FunctionalInterface
public interface ThriftCall<T extends @Nullable Object> {
  /** Makes the call. */
  T on(Cassandra.Iface thrift) throws TException;

  /** A call without an answer. */
  @FunctionalInterface
  interface Action {
    /** Makes the call. */
    void on(Cassandra.Iface thrift) throws TException;

    /** This as a call that answers true. */
    default ThriftCall<Boolean> asCall() {
      return thrift -> {
        on(thrift);
        return true;
      };
    }
  }
}
