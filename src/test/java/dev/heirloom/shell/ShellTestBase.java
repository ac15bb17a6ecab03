package dev.heirloom.shell;

import dev.heirloom.Heirloom;
import dev.heirloom.OpenCursors;
import dev.heirloom.client.HeirloomClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** Gives a test class a server of its own, and a shell on it. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ShellTestBase {
  protected Heirloom server;
  protected TestShell shell;

  @BeforeAll
  void startServer() {
    server = Heirloom.builder().start();
    shell = new TestShell(HeirloomClient.connect(server.host(), server.port()));
  }

  @AfterEach
  void noCursorIsLeftOpen() {
    OpenCursors.assertNone(server);
  }

  @AfterAll
  void stopServer() {
    shell.client().close();
    server.close();
  }
}
