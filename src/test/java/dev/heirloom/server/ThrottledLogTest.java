package dev.heirloom.server;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ThrottledLogTest {
  private final ListAppender<ILoggingEvent> appender = new ListAppender<>();
  private long now;
  private ThrottledLog log;

  @BeforeEach
  void listen() {
    Logger logger = new LoggerContext().getLogger("test");
    appender.start();
    logger.addAppender(appender);
    log = new ThrottledLog(logger, () -> now);
  }

  @Test
  void aFloodIsCutToABurstAndThenCounted() {
    for (int i = 0; i < 1_000; i++) {
      log.warn("again");
    }
    assertThat(lines()).hasSize(20);

    now += Duration.ofSeconds(1).toNanos();
    log.warn("later");
    log.warn("too soon");

    assertThat(lines()).hasSize(21).endsWith("later (980 earlier lines were left out)");
  }

  @Test
  void aClientCannotStartALineOrSteerATerminal() {
    log.warn("name\r\nERROR forged \033[2J {}");
    log.error("fault", new IllegalStateException("value\nERROR forged"));

    assertThat(lines().get(0)).doesNotContain("\r", "\n", "\033").endsWith("[2J {}");
    assertThat(lines().get(1).lines().skip(1)).isNotEmpty().allMatch(l -> l.startsWith("\tat "));
  }

  @Test
  void aLongMessageIsCutShort() {
    log.warn("x".repeat(1_000_000));

    assertThat(lines()).containsExactly("x".repeat(500) + "...");
  }

  private List<String> lines() {
    return appender.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }
}
