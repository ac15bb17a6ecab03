package dev.heirloom.gateway;

import static java.util.stream.Collectors.joining;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.RequestThrottlingException;
import com.datastax.oss.driver.api.core.connection.FrameTooLongException;
import com.datastax.oss.driver.api.core.servererrors.AlreadyExistsException;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.CoordinatorException;
import com.datastax.oss.driver.api.core.servererrors.FunctionFailureException;
import com.datastax.oss.driver.api.core.servererrors.InvalidConfigurationInQueryException;
import com.datastax.oss.driver.api.core.servererrors.QueryValidationException;
import com.datastax.oss.driver.api.core.servererrors.ReadFailureException;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.ServerError;
import com.datastax.oss.driver.api.core.servererrors.SyntaxError;
import com.datastax.oss.driver.api.core.servererrors.UnauthorizedException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import dev.heirloom.model.Consistency;
import dev.heirloom.model.RequestException;
import dev.heirloom.model.RequestException.Kind;
import dev.heirloom.model.RequestException.ReadTimeout;
import dev.heirloom.model.RequestException.TooFewReplicas;
import dev.heirloom.model.RequestException.WriteTimeout;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says what the driver's errors mean to a client. */
final class DriverErrors {
  private DriverErrors() {}

  static RequestException translate(Throwable error) {
    String node =
        error instanceof CoordinatorException told && !(error instanceof QueryValidationException)
            ? " (at " + told.getCoordinator().getEndPoint() + ")"
            : "";
    // The driver's summary of several attempts puts each cause behind much else.
    String message =
        error instanceof AllNodesFailedException all && !all.getAllErrors().isEmpty()
            ? all.getAllErrors().values().stream()
                .flatMap(List::stream)
                .map(each -> translate(each).getMessage())
                .collect(joining("; "))
            : error.getMessage() + node;
    return new RequestException(kindOf(error), message, error, detailOf(error));
  }

  /**
   * The same failure, of a conditional write. Cassandra counts replicas for the commit only after
   * Paxos has accepted the write, so too few of those do not mean that nothing was written.
   */
  static RequestException ofConditional(RequestException failure, Consistency commit) {
    if (failure.detail() instanceof TooFewReplicas few && few.level() == commit) {
      return new RequestException(
          Kind.TIMED_OUT,
          failure.getMessage() + " (the write may have been applied)",
          failure,
          new WriteTimeout(few.level(), few.alive(), few.required(), "SIMPLE"));
    }
    return failure;
  }

  /** Whether a replica gave up, as it does on too many tombstones or too large a page. */
  static boolean isReadFailure(RequestException failure) {
    return failure.getCause() instanceof ReadFailureException;
  }

  /** Clients take "unavailable" to mean that nothing happened, and would add to counters again. */
  static RequestException partly(RequestException failure, String whatWasDone) {
    return new RequestException(
        failure.kind() == Kind.UNAVAILABLE || failure.kind() == Kind.OVERLOADED
            ? Kind.TIMED_OUT
            : failure.kind(),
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
    if (error instanceof SyntaxError) {
      return Kind.SYNTAX;
    }
    if (error instanceof AlreadyExistsException) {
      return Kind.ALREADY_EXISTS;
    }
    if (error instanceof InvalidConfigurationInQueryException) {
      return Kind.CONFIGURATION;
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
    return wasNotStarted(error) && earlierAttempts(error).allMatch(DriverErrors::wasNotStarted)
        ? Kind.UNAVAILABLE
        : Kind.TIMED_OUT;
  }

  /** One node may have applied a write before another was asked and found too few replicas. */
  private static Stream<Throwable> earlierAttempts(Throwable error) {
    return error instanceof DriverException last && last.getExecutionInfo() != null
        ? last.getExecutionInfo().getErrors().stream().map(Map.Entry::getValue)
        : Stream.empty();
  }

  private static RequestException.@Nullable Detail detailOf(Throwable error) {
    if (error instanceof AllNodesFailedException all && kindOf(error) == Kind.UNAVAILABLE) {
      // The only node was asked, and there was no other to try.
      return all.getAllErrors().values().stream()
          .flatMap(List::stream)
          .map(DriverErrors::detailOf)
          .filter(Objects::nonNull)
          .findAny()
          .orElse(null);
    }
    if (error instanceof UnavailableException few && kindOf(error) == Kind.UNAVAILABLE) {
      return new TooFewReplicas(
          level(few.getConsistencyLevel()), few.getRequired(), few.getAlive());
    }
    if (error instanceof ReadTimeoutException read) {
      return new ReadTimeout(
          level(read.getConsistencyLevel()),
          read.getReceived(),
          read.getBlockFor(),
          read.wasDataPresent());
    }
    return error instanceof WriteTimeoutException write
        ? new WriteTimeout(
            level(write.getConsistencyLevel()),
            write.getReceived(),
            write.getBlockFor(),
            write.getWriteType().name())
        : null;
  }

  private static Consistency level(ConsistencyLevel level) {
    return Consistency.valueOf(level.name());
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
