package dev.heirloom.server;

import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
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
    String line = admit(message);
    if (line != null) {
      logger.info(line);
    }
  }

  /** Logs a client's mistake. Any part of the message may come from the client. */
  public void warn(String message) {
    String line = admit(message);
    if (line != null) {
      logger.warn(line);
    }
  }

  /** Logs a fault of the server. The stack trace leaves out messages, which may quote a client. */
  public void error(String message, Throwable cause) {
    String line = admit(message + ": " + cause);
    if (line != null) {
      StringBuilder trace = new StringBuilder(line);
      for (StackTraceElement frame : cause.getStackTrace()) {
        trace.append(System.lineSeparator()).append("\tat ").append(frame);
      }
      logger.error(trace.toString());
    }
  }

  private synchronized @Nullable String admit(String message) {
    long now = nanoTime.getAsLong();
    long debt = Math.max(0, paidUntil - now);
    if (debt > (BURST - 1) * NANOS_PER_LINE) {
      dropped++;
      return null;
    }
    paidUntil = now + debt + NANOS_PER_LINE;
    String note = dropped == 0 ? "" : " (" + dropped + " earlier lines were left out)";
    dropped = 0;
    return escape(message) + note;
  }

  private static String escape(String text) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < Math.min(text.length(), LONGEST_LINE); i++) {
      char c = text.charAt(i);
      switch (Character.getType(c)) {
        case Character.CONTROL,
            Character.FORMAT,
            Character.LINE_SEPARATOR,
            Character.PARAGRAPH_SEPARATOR ->
            line.append("\\u%04x".formatted((int) c));
        default -> line.append(c);
      }
    }
    return text.length() > LONGEST_LINE ? line + "..." : line.toString();
  }
}
