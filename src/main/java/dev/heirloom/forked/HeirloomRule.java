package dev.heirloom.forked;

import org.jspecify.annotations.Nullable;
import org.junit.rules.TestRule;
import org.junit.runner.Description;
import org.junit.runners.model.Statement;

/**
 * Gives JUnit 4's tests a {@link ForkedHeirloom}.
 *
 * <pre>
 * &#64;ClassRule &#64;Rule
 * public static final HeirloomRule HEIRLOOM =
 *     new HeirloomRule(ForkedHeirloom.builder().script("schema.cli"));
 * </pre>
 *
 * <p>With both annotations, one server serves the whole class and is reset before each test. With
 * {@code ClassRule} alone it is never reset, and with {@code Rule} alone each test has its own.
 */
public final class HeirloomRule implements TestRule {
  private final ForkedHeirloom.Builder settings;
  private volatile @Nullable ForkedHeirloom server;

  /** A rule whose servers have these settings. */
  public HeirloomRule(ForkedHeirloom.Builder settings) {
    this.settings = settings;
  }

  /** The running server, for its address and its clock. */
  public ForkedHeirloom server() {
    ForkedHeirloom running = server;
    if (running == null) {
      throw new IllegalStateException(
          "The server is not running. Put the rule in a public field with @ClassRule or @Rule.");
    }
    return running;
  }

  @Override
  public Statement apply(Statement tests, Description description) {
    return new Statement() {
      @Override
      public void evaluate() throws Throwable {
        if (server != null) {
          server().reset();
          tests.evaluate();
          return;
        }
        try (ForkedHeirloom started = settings.start()) {
          server = started;
          tests.evaluate();
        } finally {
          server = null;
        }
      }
    };
  }
}
