package dev.heirloom.gateway;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.FunctionFailureException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RequestException.Kind;
import java.util.List;

/** Says what the driver's errors mean to a client. */
final class DriverErrors {
  private DriverErrors() {}

  static RequestException translate(Throwable error) {
    return new RequestException(kindOf(error), String.valueOf(error.getMessage()), error);
  }

  /** Clients take "unavailable" to mean that nothing happened, and would add to counters again. */
  static RequestException partly(RequestException failure, String whatWasDone) {
    return new RequestException(
        failure.kind() == Kind.UNAVAILABLE ? Kind.TIMED_OUT : failure.kind(),
        failure.getMessage() + " (" + whatWasDone + ")",
        failure);
  }

  /** Refuses what CQL cannot do atomically or exactly. */
  static RequestException unsupported(Object table, String reason) {
    return RequestException.invalid("The gateway cannot do this on " + table + ": " + reason);
  }

  private static Kind kindOf(Throwable error) {
    if (error instanceof UnauthorizedException) {
      return Kind.UNAUTHORIZED;
    }
    if (error instanceof QueryValidationException
        || error instanceof FunctionFailureException
        || error instanceof FrameTooLongException) {
      return Kind.INVALID;
    }
    if (error instanceof ServerError) {
      return Kind.STORAGE_FAILURE;
    }
    // Cassandra 2.2 too reports a replica's failure as a timeout: the outcome is unknown.
    return wasNotStarted(error) ? Kind.UNAVAILABLE : Kind.TIMED_OUT;
  }

  private static boolean wasNotStarted(Throwable error) {
    if (error instanceof AllNodesFailedException all) {
      return all.getAllErrors().values().stream()
          .flatMap(List::stream)
          .allMatch(DriverErrors::wasNotStarted);
    }
    return error instanceof UnavailableException
        || error instanceof NodeUnavailableException
        || error instanceof BootstrappingException
        || error instanceof RequestThrottlingException;
  }
}
