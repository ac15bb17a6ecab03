package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.context.DriverContext;
import com.datastax.oss.driver.api.core.retry.RetryDecision;
import com.datastax.oss.driver.api.core.retry.RetryPolicy;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.WriteType;
import com.datastax.oss.driver.api.core.session.Request;

/**
 * Tries one other node when the first is lost, cut off or shutting down, but only for a request
 * that does no harm twice. Timeouts go to the client, which has a policy of its own. The driver
 * builds this class by reflection, and its interface still demands the methods that it deprecates.
 */
@SuppressWarnings("deprecation")
public final class CautiousRetries implements RetryPolicy {
  public CautiousRetries(DriverContext context, String profile) {}

  @Override
  public RetryDecision onRequestAborted(Request request, Throwable error, int retries) {
    return onceIfHarmless(request, retries);
  }

  @Override
  public RetryDecision onUnavailable(
      Request request, ConsistencyLevel level, int required, int alive, int retries) {
    return onceIfHarmless(request, retries);
  }

  @Override
  public RetryDecision onErrorResponse(Request request, CoordinatorException error, int retries) {
    return error instanceof OverloadedException || error instanceof ServerError
        ? onceIfHarmless(request, retries)
        : RetryDecision.RETHROW;
  }

  @Override
  public RetryDecision onReadTimeout(
      Request request,
      ConsistencyLevel level,
      int required,
      int received,
      boolean dataPresent,
      int retries) {
    return RetryDecision.RETHROW;
  }

  @Override
  public RetryDecision onWriteTimeout(
      Request request,
      ConsistencyLevel level,
      WriteType type,
      int required,
      int received,
      int retries) {
    return RetryDecision.RETHROW;
  }

  @Override
  public void close() {}

  private static RetryDecision onceIfHarmless(Request request, int retries) {
    return retries == 0 && Boolean.TRUE.equals(request.isIdempotent())
        ? RetryDecision.RETRY_NEXT
        : RetryDecision.RETHROW;
  }
}
