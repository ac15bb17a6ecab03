package dev.heirloom.server.net;

import dev.heirloom.model.RequestException;
import dev.heirloom.store.CallContext;
import java.net.InetAddress;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/** The context of a client's calls, one at a time, whose memory comes from one lease. */
public class LeasedCall extends CallContext {
  private static final long PROBE_NANOS = Duration.ofMillis(250).toNanos();

  private final Connection connection;
  private final MemoryBudget.Lease lease;
  private final BooleanSupplier clientHasGone;
  private long probedAt;

  /** {@code clientHasGone} is asked only during calls that take long, so it may be slow. */
  public LeasedCall(
      Connection connection, MemoryBudget.Lease lease, BooleanSupplier clientHasGone) {
    this.connection = connection;
    this.lease = lease;
    this.clientHasGone = clientHasGone;
  }

  /** Notes that a call begins. */
  public void begin() {
    probedAt = System.nanoTime();
  }

  @Override
  public void checkClient() {
    if (System.nanoTime() - probedAt < PROBE_NANOS) {
      return;
    }
    // Stopping closes the input too, but the calls in flight are still to be answered.
    if (clientHasGone.getAsBoolean() && !connection.isDraining()) {
      throw new RequestException(RequestException.Kind.TIMED_OUT, "The client has gone");
    }
    probedAt = System.nanoTime();
  }

  @Override
  public void reserve(long bytes) {
    lease.require(bytes);
  }

  @Override
  public void release(long bytes) {
    lease.release(bytes);
  }

  @Override
  public Optional<InetAddress> reached() {
    return Optional.of(connection.local());
  }
}
