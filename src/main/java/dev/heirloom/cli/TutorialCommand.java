package dev.heirloom.cli;

import dev.heirloom.Heirloom;
import dev.heirloom.client.HeirloomClient;
import dev.heirloom.tutorial.Tutorial;
import java.io.IOException;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code heirloom tutorial}. */
@Command(
    name = "tutorial",
    description = {
      "Load the world's cities into a temporary server, and show composite slices of them.",
      "It uses a free port and leaves nothing behind."
    },
    footer = "%nExample:%n  heirloom tutorial")
@SuppressWarnings("NullAway.Init") // picocli fills the fields.
final class TutorialCommand implements Callable<Integer> {
  @Spec CommandSpec spec;

  @Override
  public Integer call() throws IOException {
    PrintWriter out = spec.commandLine().getOut();
    // After Ctrl-C the JVM waits for the few queries, so that the directory is still deleted.
    try (StopSignal stop = new StopSignal();
        Heirloom server = Heirloom.builder().start();
        HeirloomClient client = HeirloomClient.connect(server.host(), server.port())) {
      out.println("Started a temporary server on " + client.settings().address() + ".");
      new Tutorial(client, out).run();
    }
    out.printf("%nThe server and its data are gone. docs/tutorial.md explains each query.%n");
    return ExitCode.OK;
  }
}
