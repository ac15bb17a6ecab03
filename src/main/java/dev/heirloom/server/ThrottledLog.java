package dev.heirloom.server;

import static java.util.stream.Collectors.joining;

import dev.heirloom.syntax.Texts;
import java.time.Duration;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A log for what clients can cause, safe for any number of threads. A client can neither flood it
 * nor forge a line in it: a burst of lines passes and then one a second, and each is cut short and
 * has its control characters escaped.
 */
public final class ThrottledLog {
  private static final int BURST = 20;
  private static final long NANOS_PER_LINE = Duration.ofSeconds(1).toNanos();
  private static final int LONGEST_LINE = 500;
  private static final Pattern UNSAFE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private final Logger logger;
  private final LongSupplier nanoTime;
  private long paidUntil;
  private long dropped;

  public ThrottledLog(Class<?> source) {
    this(LoggerFactory.getLogger(source), System::nanoTime);
  }

  ThrottledLog(Logger logger, LongSupplier nanoTime) {
    this.logger = logger;
    this.nanoTime = nanoTime;
    this.paidUntil = nanoTime.getAsLong();
  }

  /** Logs what a client asked to have logged. */
  public void info(String message) {
    admit(message).ifPresent(logger::info);
  }

  /** Logs a client's mistake. Any part of the message may come from the client. */
  public void warn(String message) {
    admit(message).ifPresent(logger::warn);
  }

  /** Logs a fault of the server. The stack trace leaves out messages, which may quote a client. */
  public void error(String message, Throwable cause) {
    admit(message + ": " + cause).ifPresent(line -> logger.error(line + frames(cause)));
  }

  private static String frames(Throwable cause) {
    return Stream.of(cause.getStackTrace()).map("%n\tat %s"::formatted).collect(joining());
  }

  private synchronized Optional<String> admit(String message) {
    long now = nanoTime.getAsLong();
    long debt = Math.max(0, paidUntil - now);
    if (debt > (BURST - 1) * NANOS_PER_LINE) {
      dropped++;
      return Optional.empty();
    }
    paidUntil = now + debt + NANOS_PER_LINE;
    String note = dropped == 0 ? "" : " (" + dropped + " earlier lines were left out)";
    dropped = 0;
    String shown = Texts.shorten(message, LONGEST_LINE);
    return Optional.of(Texts.escape(shown, UNSAFE, "\\u%04x"::formatted) + note);
  }
}
