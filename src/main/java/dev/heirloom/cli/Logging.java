package dev.heirloom.cli;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.classic.util.LogbackMDCAdapter;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.LayoutBase;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import java.time.Instant;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * The command line's log: logback, writing to standard error. It is set up in code and on first
 * use, since reading XML would slow every start, and a file in the jar would bind library users.
 */
public final class Logging implements SLF4JServiceProvider {
  private static final String DRIVER_TOPOLOGY =
      "com.datastax.oss.driver.internal.core.metadata.DefaultTopologyMonitor";

  private final LoggerContext context = new LoggerContext();
  private final IMarkerFactory markers = new BasicMarkerFactory();
  private final MDCAdapter mdc = new LogbackMDCAdapter();

  /** Takes effect if nothing has been logged yet, and the user has no configuration file. */
  static void install() {
    if (System.getProperty("logback.configurationFile") == null) {
      System.setProperty("slf4j.provider", "dev.heirloom.cli.Logging");
      System.setProperty("slf4j.internal.verbosity", "WARN");
    }
  }

  @Override
  public void initialize() {
    context.setMDCAdapter(mdc);
    LayoutWrappingEncoder<ILoggingEvent> encoder = new LayoutWrappingEncoder<>();
    encoder.setLayout(new Line());
    ConsoleAppender<ILoggingEvent> console = new ConsoleAppender<>();
    console.setContext(context);
    console.setTarget("System.err");
    console.setEncoder(encoder);
    console.start();
    Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
    root.addAppender(console);
    root.setLevel(Level.WARN);
    context.getLogger("dev.heirloom").setLevel(Level.INFO);
    // On 3.11 this warns of each node's missing port, at every connect. The default port is right.
    context.getLogger(DRIVER_TOPOLOGY).setLevel(Level.ERROR);
    context.start();
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return context;
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return markers;
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return mdc;
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0.99";
  }

  private static final class Line extends LayoutBase<ILoggingEvent> {
    @Override
    public String doLayout(ILoggingEvent event) {
      IThrowableProxy cause = event.getThrowableProxy();
      Instant time = Instant.ofEpochMilli(event.getTimeStamp());
      String line = "%s %s %s%n".formatted(time, event.getLevel(), event.getFormattedMessage());
      return cause == null ? line : line + ThrowableProxyUtil.asString(cause);
    }
  }
}
